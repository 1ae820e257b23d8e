/** Reads bundled text, and shortens text safely. */
@NullMarked
package dev.pleat.text;

import org.jspecify.annotations.NullMarked;
