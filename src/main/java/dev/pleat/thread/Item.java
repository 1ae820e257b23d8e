package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import java.util.Comparator;
import java.util.List;

/**
 * A unit of the transcript. It stays or leaves whole, so no call is ever parted from its result.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Item.Request.class, name = "request"),
  @JsonSubTypes.Type(value = Item.Step.class, name = "step"),
  @JsonSubTypes.Type(value = Item.Correction.class, name = "correction"),
  @JsonSubTypes.Type(value = Item.Remark.class, name = "remark")
})
public sealed interface Item {
  /** Where in the log it began. */
  long position();

  int turn();

  /** Its cost in the conversation region. */
  int tokens();

  /** A user's message. */
  record Request(long position, int turn, String handle, PromptText shown) implements Item {
    @Override
    public int tokens() {
      return shown.tokens();
    }
  }

  /**
   * A reply, with the results of its calls. With no calls it is a final answer.
   *
   * @param handles one for each of the message's calls
   * @param results those that have arrived, in the order of the calls
   * @param seen whether the model has replied since they arrived
   */
  record Step(
      long position,
      int turn,
      Message.Assistant message,
      int tokens,
      List<String> handles,
      List<Result> results,
      boolean seen)
      implements Item {

    public boolean usesTools() {
      return !handles.isEmpty();
    }

    public ToolCall callOf(Result result) {
      return message.calls().get(handles.indexOf(result.handle()));
    }

    Step with(List<Result> changed) {
      List<Result> ordered =
          changed.stream()
              .sorted(Comparator.comparingInt(each -> handles.indexOf(each.handle())))
              .toList();
      return new Step(position, turn, message, tokens, handles, ordered, seen);
    }

    Step withoutReasoning(int tokensLeft) {
      return new Step(
          position, turn, message.withoutReasoning(), tokensLeft, handles, results, seen);
    }

    Step asSeen() {
      return seen ? this : new Step(position, turn, message, tokens, handles, results, true);
    }
  }

  /** A line from the engine, in the place of an answer that never came. */
  record Remark(long position, int turn, PromptText shown) implements Item {
    @Override
    public int tokens() {
      return shown.tokens();
    }
  }

  /** The engine's request for an answer that matches its schema. */
  record Correction(long position, int turn, PromptText shown) implements Item {
    @Override
    public int tokens() {
      return shown.tokens();
    }
  }
}
