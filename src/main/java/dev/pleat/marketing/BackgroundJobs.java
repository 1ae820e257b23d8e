package dev.pleat.marketing;

import dev.pleat.marketing.journey.Walker;
import dev.pleat.marketing.opportunity.Scanner;
import dev.pleat.marketing.sending.Dispatcher;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Visits;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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
          boolean walked = walker.advance();
          return dispatcher.sendLocally() || walked;
        });
    providers.transports().keySet().forEach(each -> jobs.add(() -> dispatcher.sendThrough(each)));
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
      LOG.error("The scan for opportunities failed. It will be tried again.", e);
    }
  }
}
