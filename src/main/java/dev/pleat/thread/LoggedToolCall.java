package dev.pleat.thread;

/**
 * A tool call that the model made.
 *
 * @param handle names the call and its result within the thread, such as {@code r7}
 * @param arguments as the model wrote them
 * @param fingerprint equal for calls of one tool with equal arguments
 * @param repeat whether a recent call had the same fingerprint
 * @param cut whether the reply ran out of tokens in this call, so that it must not run
 */
public record LoggedToolCall(
    String handle, String tool, String arguments, long fingerprint, boolean repeat, boolean cut) {

  /** The call as an approver has edited it. */
  LoggedToolCall withArguments(String edited) {
    return new LoggedToolCall(handle, tool, edited, fingerprint, repeat, cut);
  }
}
