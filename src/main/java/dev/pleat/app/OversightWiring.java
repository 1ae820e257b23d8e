package dev.pleat.app;

import dev.pleat.agent.loop.Oversight;
import dev.pleat.app.observe.Traces;
import dev.pleat.approval.ApprovalIndex;
import dev.pleat.sql.Database;
import dev.pleat.thread.Charge;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.TraceContext;
import dev.pleat.usage.DailyLimit;
import dev.pleat.usage.UsageLedger;
import io.quarkus.runtime.ShutdownEvent;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Optional;
import java.util.stream.Stream;

/** Connects the engine to what is kept across threads: usage, the approvers' queue and spans. */
@Singleton
class OversightWiring {
  private volatile Runnable flush = () -> {};

  @Singleton
  UsageLedger usage(Database database, Clock clock, LimitSettings limits, ModelsByName models) {
    if (limits.dailyTokens().orElse(1L) < 1
        || limits.dailyCost().orElse(BigDecimal.ONE).signum() < 1) {
      throw new StartupProblem(
          "PLEAT_LIMITS_DAILY_TOKENS and PLEAT_LIMITS_DAILY_COST must be above 0. For no limit, leave them unset.");
    }
    if (limits.dailyCost().isPresent()) {
      models.all().forEach(OversightWiring::requirePrices);
    }
    UsageLedger usage =
        new UsageLedger(
            database,
            clock,
            new DailyLimit(limits.dailyTokens().orElse(null), limits.dailyCost().orElse(null)));
    flush = usage::close;
    return usage;
  }

  /** Comes after the engine has drained, and before the database closes. */
  void stop(@Observes @Priority(2) ShutdownEvent event) {
    flush.run();
  }

  @Singleton
  ApprovalIndex approvals(Database database, Clock clock) {
    return new ApprovalIndex(database, clock);
  }

  @Singleton
  Oversight oversight(UsageLedger usage, ApprovalIndex approvals, Traces traces) {
    return new Oversight() {
      @Override
      public Optional<TraceContext> spanOf(ThreadInfo thread, String handle) {
        return traces.spanOf(thread, handle);
      }

      @Override
      public Uni<Optional<String>> limitReached(String user) {
        return usage.limitReached(user);
      }

      @Override
      public boolean limitsCost() {
        return usage.limitsCost();
      }

      @Override
      public Uni<Void> charge(ThreadInfo thread, Charge charge) {
        return usage.charge(thread, charge);
      }

      @Override
      public Uni<Void> asking(ThreadInfo thread, ThreadState state) {
        return approvals.add(thread.id(), state);
      }
    };
  }

  private static void requirePrices(String name, Models models) {
    if (!models.playbook()
        && Stream.of(models.workPrices(), models.summaryPrices())
            .anyMatch(prices -> prices.input() == null || prices.output() == null)) {
      throw new StartupProblem(
          "PLEAT_LIMITS_DAILY_COST cannot hold, because the model \"%s\" or its summary model has no prices. Set its input and output prices, or use PLEAT_LIMITS_DAILY_TOKENS."
              .formatted(name));
    }
  }
}
