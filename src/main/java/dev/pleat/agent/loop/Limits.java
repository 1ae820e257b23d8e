package dev.pleat.agent.loop;

import java.time.Duration;

/**
 * The engine's limits and timings, the same for every agent.
 *
 * @param modelTimeout the longest that one attempt at a reply may take
 * @param modelAttempts the most attempts at one reply, for each model that is not just busy
 * @param retryDelay the wait before the second attempt; it doubles after that
 * @param lease how long a silent replica keeps a thread
 * @param runs the most threads at work on this replica
 * @param runsPerUser the same, for one signed-in user
 * @param queued the most messages waiting in one thread
 * @param turnTokens the most prompt tokens that one turn may use
 * @param modelPatience how long to keep waiting for a model that is rate-limited or overloaded
 * @param modelSilence how long a model's connection may carry nothing, once its answer has begun
 */
public record Limits(
    Duration modelTimeout,
    int modelAttempts,
    Duration retryDelay,
    Duration lease,
    int runs,
    int runsPerUser,
    int queued,
    long turnTokens,
    Duration modelPatience,
    Duration modelSilence) {}
