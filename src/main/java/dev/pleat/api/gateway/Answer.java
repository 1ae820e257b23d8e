package dev.pleat.api.gateway;

import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import java.util.List;

/**
 * What a request is answered with.
 *
 * @param calls those that the caller is to run
 * @param truncated whether the reply ran into its token limit
 * @param usage of every model call that the request led to
 */
record Answer(String reasoning, String text, List<ToolCall> calls, boolean truncated, Usage usage) {

  /** As the caller will send it back. */
  Message.Assistant asMessage() {
    return new Message.Assistant(text, calls, null);
  }
}
