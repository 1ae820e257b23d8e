package dev.pleat.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Builtin;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A tool as the loop runs it, whether it is one of the engine's or the agent's. */
record Action(ToolSpec spec, ArgumentCheck check, Traits traits, Builtin.Timing timing, Body body) {

  /** Does the work of one call. */
  @FunctionalInterface
  interface Body {
    Uni<Builtin.Done> run(Batch.Pending call, JsonNode arguments, Workspace workspace);
  }

  Action(ToolSpec spec, Traits traits, Builtin.Timing timing, Body body) {
    this(spec, new ArgumentCheck(spec), traits, timing, body);
  }

  static Action of(String name, Tool tool) {
    return new Action(
        new ToolSpec(name, tool.spec().description(), tool.spec().parameters()),
        tool.traits(),
        tool.traits().approval() ? Builtin.Timing.AFTER_APPROVAL : Builtin.Timing.PARALLEL,
        (call, arguments, workspace) ->
            tool.run(invocation(call, arguments, workspace)).map(Builtin.Done::with));
  }

  static Action of(Builtin builtin, Agent agent, ThreadLog log) {
    return new Action(
        builtin.spec(),
        Traits.READS,
        builtin.timing(),
        (call, arguments, workspace) ->
            builtin.run(
                arguments,
                new CallingThread(workspace.thread().id(), workspace.state(), agent, log)));
  }

  static Invocation invocation(Batch.Pending call, JsonNode arguments, Workspace workspace) {
    ThreadInfo thread = workspace.thread();
    ThreadState state = workspace.state();
    // The time keeps keys apart when a thread is deleted and its id is used again.
    String identity = thread.id() + " " + thread.createdAt() + " " + call.call().handle();
    // A sub-agent's requests were written by a model, so they are not the user's words.
    Stream<String> messages =
        workspace.prefix().isEmpty()
            ? state.transcript().requests().stream().map(each -> each.shown().text())
            : Stream.empty();
    List<String> words =
        Stream.concat(messages, state.root().constraints().pinned().stream().map(Constraint::quote))
            .toList();
    JsonNode approved = call.question() == null ? null : call.question().details();
    return new Invocation(
        arguments,
        thread.id(),
        thread.owner(),
        UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString(),
        words,
        approved,
        state.activeTurn().sender());
  }
}
