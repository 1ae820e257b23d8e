package dev.pleat.marketing;

import dev.pleat.marketing.journey.Walker;
import dev.pleat.marketing.opportunity.Scanner;
import dev.pleat.marketing.sending.Dispatcher;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Visits;
import dev.pleat.marketing.shop.Channel;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps journeys, sending and the scan for opportunities going. Each provider has a thread of its
 * own, so that a slow one holds up no other.
 */
@Singleton
final class BackgroundJobs {
  private static final Logger LOG = Logger.getLogger(BackgroundJobs.class);
  private static final Duration IDLE = Duration.ofSeconds(1);
  private static final int SCAN_CHECK_SECONDS = 5;
  private static final int RESTS_PER_WALK = 4;

  private final Set<Channel> sending = ConcurrentHashMap.newKeySet();
  private final List<BooleanSupplier> jobs = new ArrayList<>();
  private final ScheduledExecutorService threads;
  private final Duration patience;
  private final Scanner scanner;
  private @Nullable Future<?> scans;

  BackgroundJobs(
      Walker walker, Dispatcher dispatcher, Visits visits, Providers providers, Scanner scanner) {
    jobs.add(
        () -> {
          dispatcher.closeAbandoned();
          visits.count();
          boolean walked = walk(walker);
          return dispatcher.sendLocally() || walked;
        });
    providers.transports().keySet().forEach(channel -> jobs.add(() -> send(dispatcher, channel)));
    this.scanner = scanner;
    this.patience = providers.timeout().plus(IDLE);
    this.threads =
        Executors.newScheduledThreadPool(jobs.size(), work -> new Thread(work, "pleat-sending"));
  }

  void start() {
    for (BooleanSupplier job : jobs) {
      var unused =
          threads.scheduleWithFixedDelay(
              () -> drain(job), 0, IDLE.toMillis(), TimeUnit.MILLISECONDS);
    }
    scans =
        Infrastructure.getDefaultWorkerPool()
            .scheduleWithFixedDelay(this::scanIfDue, 0, SCAN_CHECK_SECONDS, TimeUnit.SECONDS);
  }

  /** Lets the messages that are in flight get their outcomes. */
  void stop() {
    if (scans != null) {
      scans.cancel(false);
    }
    threads.shutdown();
    try {
      threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Journeys take the database for a batch of hundreds, and providers for a few messages. So while
   * messages are leaving, journeys rest between batches, or sending would wait for the last person.
   */
  private boolean walk(Walker walker) {
    long began = System.nanoTime();
    boolean walked = walker.advance();
    if (walked && !sending.isEmpty()) {
      LockSupport.parkNanos(Math.min(RESTS_PER_WALK * (System.nanoTime() - began), IDLE.toNanos()));
    }
    return walked;
  }

  private boolean send(Dispatcher dispatcher, Channel channel) {
    sending.add(channel);
    boolean more = false;
    try {
      more = dispatcher.sendThrough(channel);
      return more;
    } finally {
      if (!more) {
        sending.remove(channel);
      }
    }
  }

  private void drain(BooleanSupplier job) {
    try {
      boolean busy = true;
      while (busy && !threads.isShutdown()) {
        busy = job.getAsBoolean();
      }
    } catch (RuntimeException e) {
      LOG.error("Sending failed, and will be tried again", e);
    }
  }

  private void scanIfDue() {
    try {
      scanner.scanIfDue();
    } catch (RuntimeException e) {
      // A server that is stopping closes the database under its scan.
      Logger.Level level = threads.isShutdown() ? Logger.Level.DEBUG : Logger.Level.ERROR;
      LOG.log(level, "The scan for opportunities failed. It will be tried again.", e);
    }
  }
}
