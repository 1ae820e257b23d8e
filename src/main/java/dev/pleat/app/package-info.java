/**
 * Settings, wiring and the command line. It puts all the other packages together, and knows packs
 * only through {@code Pack}.
 */
@NullMarked
package dev.pleat.app;

import org.jspecify.annotations.NullMarked;
