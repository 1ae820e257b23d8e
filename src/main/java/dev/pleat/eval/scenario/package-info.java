/** Scenarios: scripted tasks with a rubric, which a model or the stand-in has to carry out. */
@NullMarked
package dev.pleat.eval.scenario;

import org.jspecify.annotations.NullMarked;
