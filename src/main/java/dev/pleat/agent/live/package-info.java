/** Tells a thread's watchers about new entries, and about the text of a reply as it arrives. */
@NullMarked
package dev.pleat.agent.live;

import org.jspecify.annotations.NullMarked;
