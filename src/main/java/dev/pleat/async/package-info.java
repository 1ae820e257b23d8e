/** Small building blocks for work that must not block an event loop. */
@NullMarked
package dev.pleat.async;

import org.jspecify.annotations.NullMarked;
