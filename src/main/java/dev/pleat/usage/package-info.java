/** What each user has spent on each agent, by day, and the daily limits on that. */
@NullMarked
package dev.pleat.usage;

import org.jspecify.annotations.NullMarked;
