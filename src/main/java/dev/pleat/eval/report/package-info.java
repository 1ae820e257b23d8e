/** Writes an evaluation's figures as tables and pages, and compares them with a baseline. */
@NullMarked
package dev.pleat.eval.report;

import org.jspecify.annotations.NullMarked;
