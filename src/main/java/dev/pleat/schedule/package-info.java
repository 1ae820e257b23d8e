/** Sends agents their scheduled messages, once across all replicas, and passes their answers on. */
@NullMarked
package dev.pleat.schedule;

import org.jspecify.annotations.NullMarked;
