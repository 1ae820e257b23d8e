/**
 * Implementations of {@code Model}, one package for each API. This package holds what they share:
 * the HTTP exchange, the event stream and the reading of errors.
 */
@NullMarked
package dev.pleat.provider;

import org.jspecify.annotations.NullMarked;
