package dev.pleat.eval.strategy;

import static java.util.Objects.requireNonNull;

import com.networknt.schema.JsonSchemaException;
import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.Limits;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.context.Replies;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.model.Prompt;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A conversation on the engine that serves real threads. */
final class EngineConversation implements Conversation {
  private static final Limits LIMITS =
      new Limits(
          PlainLoop.MODEL_TIMEOUT,
          PlainLoop.MODEL_ATTEMPTS,
          PlainLoop.RETRY_DELAY,
          Duration.ofMinutes(1),
          10,
          10,
          10,
          Long.MAX_VALUE,
          Duration.ofMinutes(2),
          Duration.ofMinutes(1));

  private final Setup setup;
  private final Engine engine;
  private final ThreadInfo thread;
  private final Map<String, LoggedToolCall> asked = new HashMap<>();

  /** Results that the model has not seen yet, by handle. Until it has, they can still be cut. */
  private final Map<String, ToolRun> unseen = new LinkedHashMap<>();

  private volatile CompletableFuture<Optional<String>> turn =
      CompletableFuture.completedFuture(Optional.empty());

  private EngineConversation(ThreadStore store, Setup setup) {
    this.setup = setup;
    this.engine =
        new Engine(
            store,
            new Agents(List.of(setup.agent())),
            new PricedModel(new Interruptible(setup.work()), Prices.UNKNOWN),
            new PricedModel(new Interruptible(setup.summary()), Prices.UNKNOWN),
            LIMITS);
    this.thread =
        new ThreadInfo(newId(), setup.agent().id(), Engine.LOCAL_USER, "Evaluation", Instant.now());
  }

  static Conversation start(ThreadStore store, Setup setup) {
    EngineConversation conversation;
    try {
      conversation = new EngineConversation(store, setup);
    } catch (IllegalArgumentException | JsonSchemaException unfit) {
      throw Refusal.invalid(String.valueOf(unfit.getMessage()));
    }
    conversation
        .engine
        .broadcast()
        .observe((any, before, entries) -> entries.forEach(conversation::take));
    conversation.engine.start();
    return conversation;
  }

  @Override
  public Uni<Optional<String>> say(String text, boolean pin) {
    return Uni.createFrom()
        .completionStage(
            () -> {
              CompletableFuture<Optional<String>> ended = new CompletableFuture<>();
              turn = ended;
              send(new Input.Say(newId(), text, pin));
              return ended.copy();
            })
        .emitOn(Infrastructure.getDefaultWorkerPool());
  }

  /** The cancel closes the model's connection, so that the engine has nothing to wait for. */
  @Override
  public Uni<Void> close() {
    Uni<?> idle =
        turn.isDone()
            ? Uni.createFrom().voidItem()
            : engine.send(thread, new Input.Cancel(newId())).onFailure().recoverWithNull();
    return idle.chain(() -> engine.stop(Duration.ofSeconds(5)))
        .chain(() -> engine.log().store().delete(thread.id()));
  }

  private synchronized void take(Entry entry) {
    Event event = entry.event();
    if (event instanceof Event.Replied reply) {
      reportUnseen();
      reply.calls().forEach(call -> asked.put(call.handle(), call));
    } else if (event instanceof Event.ToolFinished done) {
      unseen.put(done.result().handle(), toolRun(done));
    } else if (event instanceof Event.Shrunk shrunk) {
      unseen.replaceAll((handle, run) -> shrunk.views().containsKey(handle) ? run.asCut() : run);
    } else if (event instanceof Event.ApprovalAsked approval) {
      List<Input.Decision> yes =
          approval.questions().stream()
              .map(question -> new Input.Decision(question.handle(), true, null))
              .toList();
      send(new Input.Resume(newId(), yes));
    } else if (event instanceof Event.TurnEnded ended) {
      reportUnseen();
      turn.complete(
          ended.ending() == Event.Ending.FAILED
              ? Optional.of(String.valueOf(ended.message()))
              : Optional.empty());
    }
  }

  private ToolRun toolRun(Event.ToolFinished done) {
    Result result = done.result();
    LoggedToolCall call = requireNonNull(asked.remove(result.handle()));
    boolean cut = result.cut();
    return new ToolRun(
        done.tool(),
        Replies.arguments(call.arguments()).orElse(Json.object()),
        done.digest(),
        result.failed(),
        cut);
  }

  private void reportUnseen() {
    unseen.values().forEach(setup.onResult());
    unseen.clear();
  }

  private void send(Input input) {
    engine.send(thread, input).subscribe().with(stored -> {}, turn::completeExceptionally);
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  /** Stops the turn in place of a call, if the user has interrupted. */
  private final class Interruptible implements Model {
    private final Model model;

    Interruptible(Model model) {
      this.model = model;
    }

    @Override
    public String name() {
      return model.name();
    }

    @Override
    public Multi<Chunk> stream(Prompt prompt) {
      if (!setup.interrupted().getAsBoolean()) {
        return model.stream(prompt);
      }
      send(new Input.Cancel(newId()));
      return Multi.createFrom().nothing();
    }
  }
}
