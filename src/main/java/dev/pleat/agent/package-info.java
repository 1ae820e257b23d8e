/** Runs agents on threads. {@link dev.pleat.agent.Engine} is the way in. */
@NullMarked
package dev.pleat.agent;

import org.jspecify.annotations.NullMarked;
