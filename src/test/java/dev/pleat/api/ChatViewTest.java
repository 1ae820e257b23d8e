package dev.pleat.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChatViewTest {
  @Test
  void aUserWhoMayNotInspectStillGetsTheCallsOfTheirOwnTools() {
    LoggedToolCall call = new LoggedToolCall("r2", "pick", "{}", 0, false, false);
    Entry entry =
        new Entry(
            Entry.FORMAT,
            9,
            Instant.EPOCH,
            "run-1",
            "chat",
            new Event.HandedOver(List.of("r2"), List.of(call)));

    List<ObjectNode> frames = ChatView.frames(Frames.of("t", entry));

    assertThat(frames)
        .extracting(frame -> frame.path("type").asText())
        .containsExactly("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_END", "RUN_FINISHED");
    assertThat(frames.get(0).path("toolCallName").asText()).isEqualTo("pick");
  }
}
