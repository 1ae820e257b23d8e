package dev.pleat.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.builtin.Action;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Answer;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Sender;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the agent's own tools, under its name in the prompt. */
record AgentTool(String name, Tool tool, Oversight oversight) implements Action {

  @Override
  public ToolSpec spec() {
    return new ToolSpec(name, tool.spec().description(), tool.spec().parameters());
  }

  @Override
  public Traits traits() {
    return tool.traits();
  }

  @Override
  public Verdict judge(JsonNode arguments, CallingThread thread) {
    return traits().approval()
        ? Verdict.ask(Verdict.Ground.APPROVAL, "", List.of())
        : Verdict.UNOPPOSED;
  }

  @Override
  public Uni<Proposal> propose(JsonNode arguments, CallingThread thread) {
    return tool.propose(invocation(arguments, null, thread));
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    Optional<Answer> answer = thread.pending().lastAnswer();
    // The details that an approver saw were those of the arguments before their edit.
    Uni<JsonNode> approved =
        answer.filter(Answer::edits).isPresent()
            ? propose(arguments, thread).map(Proposal::details)
            : Uni.createFrom().optional(answer.map(each -> each.question().details()));
    return approved
        .chain(details -> tool.run(invocation(arguments, details, thread)))
        .map(this::done);
  }

  private Done done(Outcome outcome) {
    return outcome.uncertain() && !traits().repeatable()
        ? Done.unknown(outcome.text())
        : Done.with(outcome);
  }

  private Invocation invocation(
      JsonNode arguments, @Nullable JsonNode approved, CallingThread calling) {
    ThreadInfo thread = calling.workspace().thread();
    ThreadState state = calling.state();
    // The time keeps keys apart when a thread is deleted and its id is used again.
    String identity =
        thread.id() + " " + thread.createdAt() + " " + calling.pending().call().handle();
    // A sub-agent's requests were written by a model, so they are not the user's words.
    Stream<String> messages =
        calling.workspace().isSubAgent()
            ? Stream.empty()
            : state.transcript().requests().stream().map(each -> each.shown().text());
    List<String> words =
        Stream.concat(messages, state.root().constraints().pinned().stream().map(Constraint::quote))
            .toList();
    Sender sender = state.activeTurn().sender();
    return new Invocation(
        arguments,
        thread.id(),
        thread.owner(),
        UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString(),
        words,
        approved,
        oversight.spanOf(thread, calling.pending().call().handle()).map(sender::in).orElse(sender),
        thread.agent());
  }
}
