package dev.pleat.thread;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects, from a thread's entries in order, the tool calls that took effect or may have: those
 * that succeeded, are running, or have an unknown outcome. A sub-agent's calls are among them.
 */
public final class CallsMade {
  private final Map<String, Call> waiting = new HashMap<>();
  private final Map<String, Call> made = new LinkedHashMap<>();

  /**
   * One such call.
   *
   * @param arguments as the tool got them, with any approver's edit
   * @param answered whether it has a result, which is stored under its handle
   */
  public record Call(String handle, String tool, String arguments, boolean answered) {}

  public void take(Entry entry) {
    Event event = entry.innermost();
    if (event instanceof Event.Replied reply) {
      reply
          .calls()
          .forEach(
              call ->
                  waiting.put(
                      call.handle(),
                      new Call(call.handle(), call.tool(), call.arguments(), false)));
    } else if (event instanceof Event.ApprovalAnswered answered) {
      answered.decisions().stream()
          .filter(decision -> decision.editedArgs() != null)
          .forEach(
              decision ->
                  waiting.computeIfPresent(
                      decision.handle(),
                      (handle, call) ->
                          new Call(
                              handle, call.tool(), String.valueOf(decision.editedArgs()), false)));
    } else if (event instanceof Event.ToolsStarted started) {
      started.handles().forEach(handle -> made.put(handle, requireNonNull(waiting.get(handle))));
    } else if (event instanceof Event.ToolFinished finished) {
      finish(finished.result());
    }
  }

  /** The calls so far, oldest first. */
  public List<Call> all() {
    return List.copyOf(made.values());
  }

  private void finish(Result result) {
    waiting.remove(result.handle());
    if (result.status() == Result.Status.OK) {
      made.computeIfPresent(
          result.handle(), (handle, call) -> new Call(handle, call.tool(), call.arguments(), true));
    } else if (!result.status().mayHaveTakenEffect()) {
      made.remove(result.handle());
    }
  }
}
