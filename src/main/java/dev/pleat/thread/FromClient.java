package dev.pleat.thread;

import dev.pleat.model.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client that runs tools of its own sends along with an input.
 *
 * @param setup absent to keep the one that the thread has
 * @param results of calls that were handed over to it, each with its handle as the call's id
 */
public record FromClient(@Nullable ClientSetup setup, List<Message.ToolResult> results) {
  public static final FromClient NOTHING = new FromClient(ClientSetup.NONE, List.of());
}
