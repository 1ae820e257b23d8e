/** A language model's input and output, independent of any provider. */
@NullMarked
package dev.pleat.model;

import org.jspecify.annotations.NullMarked;
