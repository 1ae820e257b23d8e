package dev.pleat.app.cli;

import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.app.ModelWindows;
import dev.pleat.app.Models;
import dev.pleat.app.StorageSettings;
import dev.pleat.async.Signal;
import dev.pleat.eval.replay.ReplayReport;
import dev.pleat.eval.replay.Replays;
import dev.pleat.eval.report.Report;
import dev.pleat.eval.report.Score;
import dev.pleat.eval.scenario.Evaluation;
import dev.pleat.eval.scenario.Scenario;
import dev.pleat.eval.strategy.Proxies;
import dev.pleat.eval.strategy.Stoppable;
import dev.pleat.eval.strategy.Strategies;
import dev.pleat.eval.strategy.Strategy;
import dev.pleat.sql.Database;
import dev.pleat.store.embedded.EmbeddedThreadStore;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Refusal;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.ShutdownEvent;
import io.vertx.mutiny.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.ConfigProvider;
import picocli.CommandLine;

/** The part of {@link Eval} that runs inside the application, on its models and agents. */
@Singleton
class EvalRun implements QuarkusApplication {
  private static final int SECONDS_TO_STOP = 15;

  private final Engine engine;
  private final Models models;
  private final StorageSettings storage;
  private final Vertx vertx;
  private final Signal stopping = new Signal();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  EvalRun(Engine engine, Models models, StorageSettings storage, Vertx vertx) {
    this.engine = engine;
    this.models = models;
    this.storage = storage;
    this.vertx = vertx;
  }

  /** Quarkus makes this object, so it reads the arguments again. */
  @Override
  public int run(String... arguments) throws IOException {
    Proxies proxies = new Proxies(vertx);
    try (Database database = Database.sqlite(storage.dataDir().resolve("eval.db"))) {
      Eval command = CommandLine.populateCommand(new Eval(), arguments);
      EvalSources sources = EvalSources.of(command.sources);
      List<Strategy> strategies = strategies(command, new EmbeddedThreadStore(database), proxies);
      return sources.recordings().isEmpty()
          ? command.publish(evaluate(sources.scenarios(), strategies, command.currentAgents))
          : command.publish(replay(sources, strategies));
    } catch (Refusal | Failure refused) {
      System.err.println(Remote.printable(String.valueOf(refused.getMessage())));
      return 1;
    } catch (CancellationException stopped) {
      System.err.println("Stopped before the end. No report was written.");
      return 1;
    } finally {
      proxies.close().await().indefinitely();
      ended.complete(true);
    }
  }

  /** On a signal, the run in progress must end while there are still workers to end it. */
  void stop(@Observes(notifyObserver = Reception.IF_EXISTS) @Priority(0) ShutdownEvent event) {
    stopping.set(true);
    ended.completeOnTimeout(false, SECONDS_TO_STOP, TimeUnit.SECONDS).join();
  }

  private List<Strategy> strategies(Eval command, ThreadStore store, Proxies proxies) {
    List<Strategy> all = new ArrayList<>(Strategies.named(command.strategies(), store));
    if (!command.proxies.isEmpty()) {
      proxies.listen(command.upstreamPort).await().indefinitely();
      command.proxies.forEach((name, url) -> all.add(proxies.at(name, url)));
    }
    return all.stream().<Strategy>map(strategy -> new Stoppable(strategy, stopping)).toList();
  }

  private Report evaluate(List<Scenario> given, List<Strategy> strategies, boolean currentAgents) {
    List<Scenario> scenarios =
        given.stream()
            .map(each -> currentAgents ? each.on(engine.agent(each.agentId())) : each)
            .toList();
    Evaluation evaluation =
        models.playbook()
            ? Evaluation.onStandIn()
            : Evaluation.on(
                new PricedModel(models.work(), models.workPrices()),
                new PricedModel(models.summary(), models.summaryPrices()));
    return evaluation.run(scenarios, strategies, EvalRun::tell).await().indefinitely();
  }

  private ReplayReport replay(EvalSources sources, List<Strategy> strategies) {
    sources.ignored().forEach(path -> tell("Leaving out " + path + ": not a file of recordings."));
    return Replays.of(
            sources.recordings(),
            strategies,
            new ModelWindows(ConfigProvider.getConfig()).budgetFor(List.of()),
            file -> tell("Replaying " + file.path()))
        .await()
        .indefinitely();
  }

  private static void tell(String progress) {
    System.err.println(Remote.printable(progress));
  }

  private static void tell(Score score) {
    String how = score.success() ? "passed" : "failed. " + score.faults().get(0);
    tell(score.scenario() + ", " + score.strategy() + ": " + how);
  }
}
