package dev.pleat.agent.lease;

import dev.pleat.agent.live.Broadcast;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.async.Capacity;
import dev.pleat.thread.ThreadLog;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;

/**
 * What all lease holders of this process share.
 *
 * @param texts room for large results. Parsed as JSON and laid out as a table, one can take over
 *     twenty times its size.
 * @param takeovers interrupted threads are loaded and recovered a few at a time
 * @param suspects threads that were interrupted again and again in one step run that step alone, so
 *     that only the one that brings the process down is given up
 * @param timer renews leases on a thread of its own, which no other work can hold up
 */
record Replica(
    ThreadLog log,
    Broadcast broadcast,
    Oversight oversight,
    Duration leaseTime,
    BooleanSupplier leaving,
    Capacity texts,
    Capacity takeovers,
    Capacity suspects,
    ScheduledExecutorService timer) {

  Replica(
      ThreadLog log,
      Broadcast broadcast,
      Oversight oversight,
      Duration leaseTime,
      BooleanSupplier leaving) {
    this(
        log,
        broadcast,
        oversight,
        leaseTime,
        leaving,
        Capacity.ofText(24, 0.5),
        new Capacity(8, 0),
        new Capacity(1, 0),
        Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("pleat-leases", true)));
  }
}
