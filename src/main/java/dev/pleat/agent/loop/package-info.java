/**
 * The agent loop: choose the next step from a thread's state, do it, and append the outcome.
 *
 * <p>{@link dev.pleat.agent.loop.Step} chooses and {@link dev.pleat.agent.loop.Loop} acts. Retries,
 * recovery and approvals are all steps of this one loop.
 */
@NullMarked
package dev.pleat.agent.loop;

import org.jspecify.annotations.NullMarked;
