package dev.pleat.eval.strategy;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.Engine;
import dev.pleat.async.Worker;
import dev.pleat.context.Digest;
import dev.pleat.context.Replies;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The usual agent loop, on which Pleat's rivals run. The model sees every tool and the instructions
 * of every phase at once, and gets each result whole.
 */
final class PlainLoop implements Conversation {
  static final Duration MODEL_TIMEOUT = Duration.ofMinutes(10);
  static final int MODEL_ATTEMPTS = 4;
  static final Duration RETRY_DELAY = Duration.ofMillis(500);

  /** Shortens the history before a model call. */
  @FunctionalInterface
  interface Rule {
    Uni<Void> apply(History history);
  }

  private final Setup setup;
  private final Rule rule;
  private final History history;

  PlainLoop(Setup setup, Rule rule) {
    Agent agent = setup.agent();
    this.setup = setup;
    this.rule = rule;
    this.history =
        new History(
            instructions(agent),
            agent.tools().values().stream().map(Tool::spec).toList(),
            agent.policy().budget().reply());
  }

  @Override
  public Uni<Optional<String>> say(String text, boolean pin) {
    int maxSteps = setup.agent().policy().maxSteps();
    Optional<String> limit =
        Optional.of("The turn reached its step limit of " + maxSteps + " model calls.");
    return Worker.start(
            () -> {
              history.addRequest(text);
              return Worker.start(this::step)
                  .repeat()
                  .whilst(goesOn -> goesOn)
                  .select()
                  .first(maxSteps)
                  .collect()
                  .last();
            })
        .map(goesOn -> goesOn ? limit : Optional.<String>empty())
        .onFailure(ModelFailure.class)
        .recoverWithItem(failure -> Optional.of(String.valueOf(failure.getMessage())));
  }

  /** Calls a model, and tries again after a failure that may pass. */
  static Uni<Reply> ask(Model model, Prompt prompt) {
    return ask(model, prompt, 1);
  }

  private static Uni<Reply> ask(Model model, Prompt prompt, int attempt) {
    return Multi.createFrom()
        .deferred(() -> model.stream(prompt))
        .collect()
        .last()
        .map(Reply.class::cast)
        .ifNoItem()
        .after(MODEL_TIMEOUT)
        .failWith(() -> new ModelFailure(ModelFailure.Kind.TEMPORARY, "The model took too long."))
        .onFailure(ModelFailure.class)
        .recoverWithUni(
            failure -> {
              if (failure.kind() != ModelFailure.Kind.TEMPORARY || attempt == MODEL_ATTEMPTS) {
                return Uni.createFrom().failure(failure);
              }
              Duration wait =
                  failure.retryAfter().orElse(RETRY_DELAY.multipliedBy(1L << (attempt - 1)));
              return Uni.createFrom()
                  .voidItem()
                  .onItem()
                  .delayIt()
                  .by(wait.plusMillis(1))
                  .chain(() -> ask(model, prompt, attempt + 1));
            });
  }

  /** One model call and its tool calls. Gives whether the turn goes on. */
  private Uni<Boolean> step() {
    if (setup.interrupted().getAsBoolean()) {
      return Uni.createFrom().item(false);
    }
    return rule.apply(history)
        .chain(() -> ask(setup.work(), history.prompt()))
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .call(this::act)
        .map(reply -> !reply.calls().isEmpty());
  }

  private Uni<?> act(Reply reply) {
    Message.Assistant message =
        new Message.Assistant(
            reply.text(), reply.calls().stream().map(PlainLoop::sendable).toList(), reply.opaque());
    return Multi.createFrom()
        .iterable(reply.calls())
        .onItem()
        .transformToUniAndConcatenate(this::run)
        .collect()
        .asList()
        .invoke(results -> history.addStep(message, results));
  }

  private Uni<Message> run(ToolCall call) {
    Optional<JsonNode> arguments = Replies.arguments(call.arguments());
    return outcome(call, arguments)
        .invoke(
            outcome ->
                setup
                    .onResult()
                    .accept(
                        new ToolRun(
                            call.name(),
                            arguments.orElse(Json.object()),
                            Digest.of(outcome.text()),
                            outcome.failed(),
                            false)))
        .map(
            outcome ->
                new Message.ToolResult(call.id(), call.name(), outcome.text(), outcome.failed()));
  }

  private Uni<Outcome> outcome(ToolCall call, Optional<JsonNode> arguments) {
    Tool tool = setup.agent().tools().get(call.name());
    if (tool == null) {
      return Uni.createFrom().item(Outcome.failure("Unknown tool " + call.name() + "."));
    }
    if (arguments.isEmpty()) {
      return Uni.createFrom().item(Outcome.failure("The arguments are not a JSON object."));
    }
    return tool.run(
        new Invocation(arguments.get(), "eval", Engine.LOCAL_USER, call.id(), List.of(), null));
  }

  /** Providers refuse a history in which a call's arguments are not a JSON object. */
  private static ToolCall sendable(ToolCall call) {
    boolean valid = Json.parse(call.arguments()).filter(JsonNode::isObject).isPresent();
    return valid ? call : new ToolCall(call.id(), call.name(), "{}");
  }

  private static String instructions(Agent agent) {
    Stream<String> phases =
        agent.phases().stream()
            .filter(phase -> !phase.instructions().isBlank())
            .map(phase -> "# " + phase.name() + "\n" + phase.instructions());
    return Stream.concat(Stream.of(agent.instructions().strip()), phases)
        .collect(joining("\n\n"))
        .strip();
  }
}
