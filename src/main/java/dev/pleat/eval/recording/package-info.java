/** Reads conversations that were logged in the Chat Completions form. */
@NullMarked
package dev.pleat.eval.recording;

import org.jspecify.annotations.NullMarked;
