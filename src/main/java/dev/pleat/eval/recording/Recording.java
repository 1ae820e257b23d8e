package dev.pleat.eval.recording;

import dev.pleat.model.Message;
import dev.pleat.model.ToolSpec;
import java.util.List;

/**
 * A logged conversation, in the form in which it is replayed.
 *
 * @param tools every tool that it offers or calls
 * @param turns each has at least one step
 * @param notes what had to be changed or left out to replay it
 */
public record Recording(
    String name,
    String model,
    Exact exact,
    String system,
    List<ToolSpec> tools,
    List<Turn> turns,
    List<String> notes) {

  /** Said for the user where the agent goes on without a message from them. */
  public static final String CONTINUE = "Continue.";

  /** A user's message and the replies to it. Only the last reply can be without calls. */
  public record Turn(String user, List<Step> steps) {}

  /** One reply of the model's, with a result for each of its calls, in the same order. */
  public record Step(Message.Assistant reply, List<String> results) {}

  public List<Step> steps() {
    return turns.stream().flatMap(turn -> turn.steps().stream()).toList();
  }
}
