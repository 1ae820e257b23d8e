package dev.pleat.agent.loop;

import dev.pleat.context.Projection;
import dev.pleat.context.Replies;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.FromClient;
import dev.pleat.thread.Input;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Spend;
import dev.pleat.thread.Turn;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Logs the messages of a caller's history that its thread lacks, as if they had happened in it. */
final class Quoting {
  private static final String NO_OPENING = "(The conversation begins.)";

  /** A history may grow to this many budgets before its cut, which then has a summary. */
  private static final int MOST_BUDGETS = 3;

  private final Input.History history;
  private final PreparedAgent agent;
  private final Draft draft;
  private final Consumer<Input.Say> beginTurn;
  private final Deque<Message> left;

  Quoting(Input.History history, PreparedAgent agent, Draft draft, Consumer<Input.Say> beginTurn) {
    this.history = history;
    this.agent = agent;
    this.draft = draft;
    this.beginTurn = beginTurn;
    this.left = new ArrayDeque<>(history.messages());
  }

  /**
   * Refuses calls of the agent's own tools. A caller could use them to pass its gates and rules.
   */
  static void check(Input.History history, PreparedAgent agent) {
    for (Message message : history.messages()) {
      for (ToolCall call :
          message instanceof Message.Assistant reply ? reply.calls() : List.<ToolCall>of()) {
        if (!agent.relays()
            && (agent.definition().tools().containsKey(call.name())
                || Agent.RESERVED.contains(call.name()))) {
          throw Refusal.invalid(
              "The history has a call of "
                  + call.name()
                  + ", which only the agent can run. Leave it out.");
        }
      }
    }
  }

  void log() {
    Turn waiting = draft.state().turn();
    if (waiting != null) {
      ClientCalls.take(List.of(), agent, draft);
      results(waiting.batch().atClient());
    }
    while (!left.isEmpty()) {
      if (left.peek() instanceof Message.Assistant reply) {
        left.remove();
        reply(reply);
      } else {
        Message said = left.remove();
        say(said.text(), said.media());
      }
      if (Projection.regions(draft.state()).total()
          > MOST_BUDGETS * agent.shares().budget().total()) {
        Compaction.trim(draft, agent);
      }
    }
    draft.add(new Event.CaughtUp());
  }

  private void say(String text, List<Media> files) {
    if (draft.state().turn() != null) {
      ToolResults.endTurn(draft, agent, "The user sent a message", Endings.answered());
    }
    String id = history.id() + "-" + (draft.state().counts().turns() + 1);
    beginTurn.accept(
        new Input.Say(
            id, text, false, history.sender(), files, new FromClient(history.setup(), List.of())));
  }

  /** A reply with more calls than one batch may have becomes several. */
  private void reply(Message.Assistant reply) {
    if (draft.state().turn() == null) {
      say(NO_OPENING, List.of());
    }
    String text = reply.text();
    List<ToolCall> calls = reply.calls();
    do {
      String handle = "q" + (draft.state().position() + 1);
      draft.add(new Event.Quoted("reply-" + handle, handle));
      Reply part = Reply.of(text, calls.subList(0, Math.min(calls.size(), agent.shares().batch())));
      Replies.Logged logged =
          Replies.logAs(handle, part, "", Spend.NOTHING, draft.state(), "", agent.shares());
      logged.whole().ifPresent(whole -> draft.store(handle, whole));
      draft.add(logged.event());
      results(logged.event().calls());
      text = "";
      calls = calls.subList(logged.event().calls().size(), calls.size());
    } while (!calls.isEmpty());
  }

  private void results(List<LoggedToolCall> calls) {
    calls.forEach(
        call -> ClientCalls.record(call, (Message.ToolResult) left.remove(), agent, draft));
  }
}
