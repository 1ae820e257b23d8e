package dev.pleat.app.cli;

import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.app.Models;
import dev.pleat.app.StorageSettings;
import dev.pleat.eval.Evaluation;
import dev.pleat.eval.Report;
import dev.pleat.eval.Scenario;
import dev.pleat.eval.Score;
import dev.pleat.sql.Database;
import dev.pleat.store.embedded.EmbeddedThreadStore;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Refusal;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/** The part of {@link Eval} that runs inside the application, on its models and agents. */
@Singleton
class EvalRun implements QuarkusApplication {
  private static final int SECONDS_TO_STOP = 15;

  private final Engine engine;
  private final Models models;
  private final StorageSettings storage;
  private final CompletableFuture<Boolean> stopping = new CompletableFuture<>();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  EvalRun(Engine engine, Models models, StorageSettings storage) {
    this.engine = engine;
    this.models = models;
    this.storage = storage;
  }

  /** Quarkus makes this object, so it reads the arguments again. */
  @Override
  public int run(String... arguments) throws IOException {
    try {
      Eval command = CommandLine.populateCommand(new Eval(), arguments);
      return command.publish(report(command));
    } catch (Refusal | Failure refused) {
      System.err.println(Remote.printable(String.valueOf(refused.getMessage())));
      return 1;
    } catch (CancellationException stopped) {
      System.err.println("Stopped before the end. No report was written.");
      return 1;
    } finally {
      ended.complete(true);
    }
  }

  /** On a signal, the run in progress must end while there are still workers to end it. */
  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) @Priority(0) ShutdownEvent event) {
    stopping.complete(true);
    ended.completeOnTimeout(false, SECONDS_TO_STOP, TimeUnit.SECONDS).join();
  }

  private Report report(Eval command) {
    List<Scenario> scenarios =
        command.scenarios().stream()
            .map(each -> command.currentAgents ? each.on(engine.agent(each.agentId())) : each)
            .toList();
    try (Database database = Database.sqlite(storage.dataDir().resolve("eval.db"))) {
      Evaluation evaluation = evaluation(new EmbeddedThreadStore(database));
      var unused = stopping.thenRun(evaluation::stop);
      return evaluation.run(scenarios, command.strategies(), EvalRun::tell).await().indefinitely();
    }
  }

  private Evaluation evaluation(ThreadStore store) {
    return models.playbook()
        ? Evaluation.onStandIn(store)
        : Evaluation.on(
            store,
            new PricedModel(models.work(), models.workPrices()),
            new PricedModel(models.summary(), models.summaryPrices()));
  }

  private static void tell(Score score) {
    String how = score.success() ? "passed" : "failed. " + score.faults().get(0);
    System.err.println(
        Remote.printable(score.scenario() + ", " + score.strategy().label() + ": " + how));
  }
}
