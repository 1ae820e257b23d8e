package dev.pleat.context;

import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.thread.Item;
import dev.pleat.thread.PhasePrompt;
import dev.pleat.thread.Regions;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import java.util.ArrayList;
import java.util.List;

/** The one place where a thread's state becomes a prompt. */
public final class Projection {
  private Projection() {}

  public static Prompt of(ThreadState state) {
    Transcript transcript = state.transcript();
    List<Message> messages = new ArrayList<>();
    transcript.items().forEach(item -> add(item, messages));
    standIn(transcript.absent().text(), messages);
    PhasePrompt phasePrompt = state.phasePrompt();
    String system = phasePrompt.instructions().text() + state.memory().shown().text();
    return new Prompt(
        Prompt.Purpose.WORK, system, phasePrompt.tools(), messages, phasePrompt.replyTokens());
  }

  /** What that prompt costs. */
  public static Regions regions(ThreadState state) {
    Transcript transcript = state.transcript();
    return new Regions(
        state.phasePrompt().instructions().tokens(),
        state.phasePrompt().toolTokens(),
        state.memory().shown().tokens(),
        transcript.absent().tokens() + transcript.items().stream().mapToInt(Item::tokens).sum(),
        resultTokens(transcript, false),
        resultTokens(transcript, true));
  }

  /**
   * Puts the summary of the items that left after the first request. Many chat templates insist
   * that the speakers alternate, so it is a message of its own only where a user's message follows.
   */
  private static void standIn(String absent, List<Message> messages) {
    if (absent.isEmpty()) {
      return;
    }
    if (messages.size() > 1 && messages.get(1) instanceof Message.User) {
      messages.add(1, new Message.Assistant(absent, List.of(), null));
    } else {
      Message first = messages.get(0);
      messages.set(0, new Message.User(first.text() + "\n\n" + absent, first.media()));
    }
  }

  private static int resultTokens(Transcript transcript, boolean document) {
    return transcript.steps().stream()
        .flatMap(step -> step.results().stream())
        .filter(result -> result.document() == document)
        .mapToInt(result -> result.view().tokens())
        .sum();
  }

  private static void add(Item item, List<Message> messages) {
    if (item instanceof Item.Request request) {
      messages.add(new Message.User(request.shown().text(), request.shown().media()));
    } else if (item instanceof Item.Correction correction) {
      messages.add(new Message.User(correction.shown().text()));
    } else if (item instanceof Item.Remark remark) {
      messages.add(new Message.Assistant(remark.shown().text(), List.of(), null));
    } else if (item instanceof Item.Step step) {
      messages.add(step.message());
      for (Result result : step.results()) {
        ToolCall call = step.callOf(result);
        messages.add(
            new Message.ToolResult(
                call.id(),
                call.name(),
                result.view().text(),
                result.failed(),
                result.view().media()));
      }
    }
  }
}
