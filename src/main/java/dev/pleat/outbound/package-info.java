/** What everything that sends a signed webhook or an email shares. */
@NullMarked
package dev.pleat.outbound;

import org.jspecify.annotations.NullMarked;
