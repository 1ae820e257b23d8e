/** Counts the tokens of prompts, and what a provider's cache would save of them. */
@NullMarked
package dev.pleat.eval.measure;

import org.jspecify.annotations.NullMarked;
