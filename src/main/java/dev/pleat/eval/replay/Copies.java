package dev.pleat.eval.replay;

import dev.pleat.eval.recording.Recording;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** What each step of a recording copies from earlier tool results. */
final class Copies {
  /**
   * A piece of text that a step copies.
   *
   * @param source the latest result that holds it
   * @param sourceStep the number of that result's step, from 1
   */
  record Piece(String text, Message.ToolResult source, int sourceStep) {}

  private record Source(Message.ToolResult result, int step) {}

  private final List<List<Piece>> byStep = new ArrayList<>();

  Copies(Recording recording) {
    Deque<Source> latestFirst = new ArrayDeque<>();
    for (Recording.Step step : recording.steps()) {
      byStep.add(
          recording
              .exact()
              .pieces(step.reply())
              .distinct()
              .flatMap(text -> find(text, latestFirst).stream())
              .toList());
      for (int index = 0; index < step.results().size(); index++) {
        ToolCall call = step.reply().calls().get(index);
        Message.ToolResult result =
            new Message.ToolResult(call.id(), call.name(), step.results().get(index), false);
        latestFirst.addFirst(new Source(result, byStep.size()));
      }
    }
  }

  /** How many steps copy anything. */
  long copyingSteps() {
    return byStep.stream().filter(pieces -> !pieces.isEmpty()).count();
  }

  /** The pieces that the step with this index copies, and that are nowhere in its prompt. */
  List<Piece> missing(int step, Prompt prompt) {
    return byStep.get(step).stream().filter(piece -> !holds(prompt, piece.text())).toList();
  }

  private static Optional<Piece> find(String text, Deque<Source> sources) {
    return sources.stream()
        .filter(source -> source.result().text().contains(text))
        .findFirst()
        .map(source -> new Piece(text, source.result(), source.step()));
  }

  /** A call's arguments are JSON, so there the text counts in its escaped form too. */
  private static boolean holds(Prompt prompt, String text) {
    String quoted = Json.write(text);
    String escaped = quoted.substring(1, quoted.length() - 1);
    List<Message> messages = prompt.messages();
    for (int index = messages.size() - 1; index >= 0; index--) {
      Message message = messages.get(index);
      if (message.text().contains(text)
          || (message instanceof Message.Assistant reply
              && reply.calls().stream()
                  .map(ToolCall::arguments)
                  .anyMatch(json -> json.contains(text) || json.contains(escaped)))) {
        return true;
      }
    }
    return prompt.system().contains(text) || Json.write(prompt.tools()).contains(escaped);
  }
}
