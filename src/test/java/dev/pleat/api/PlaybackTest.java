package dev.pleat.api;

import static dev.pleat.testing.Script.call;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.live.LiveReply;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Reply;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Wherever a client drops, it gets exactly the rest from its cursor. */
class PlaybackTest {
  private final List<Entry> entries = thread();

  private static List<Entry> thread() {
    Script model = new Script();
    model.then(
        new Reply(
            "Let me look. ", List.of(call("look", "{}"), Script.handoff("b")), null, false, null));
    model.thenStream(prompt -> Multi.createFrom().item(new Chunk.Text("A false start")));
    model.then(call("send", "{}")).then("It has been sent 🎁 today.");
    TestEngine thread =
        new TestAgent()
            .tool("look", call -> Outcome.text("Seen."))
            .tool("send", Traits.WRITES.withApproval(), call -> Outcome.text("Sent."))
            .phase("a", List.of("look"))
            .phase("b", List.of("send"))
            .on(model);
    thread.say("Go.");
    thread.approve();
    return thread.entries(0);
  }

  /** Plays the log, perhaps with each reply's text arriving three chars at a time first. */
  private List<JsonNode> play(Playback playback, boolean live) {
    List<JsonNode> frames = new ArrayList<>();
    for (Entry entry : entries.subList((int) playback.position(), entries.size())) {
      String text = entry.event() instanceof Event.Replied reply ? reply.text() : "";
      text = entry.event() instanceof Event.CallFailed failed ? failed.partial() : text;
      for (int end = 3; live && end < text.length(); end += 3) {
        frames.addAll(playback.upTo(LiveReply.decode(Excerpt.prefix(text, end))));
      }
      assertThat(playback.canTake(entry)).isTrue();
      frames.addAll(playback.take(entry, playback.withdraws(entry) ? Json.array() : null));
    }
    return frames;
  }

  /** The frames without their cursors, and with adjacent text joined. */
  private static String meaning(List<JsonNode> frames) {
    return frames.stream()
        .map(
            frame ->
                frame.path("type").asText().equals("TEXT_MESSAGE_CONTENT")
                    ? frame.path("delta").asText()
                    : frame.<ObjectNode>deepCopy().without("metadata").toString())
        .collect(joining());
  }

  @Test
  void aClientThatDropsAtAnyFrameGetsExactlyTheRest() {
    List<JsonNode> stayed = play(new Playback("t", 0), true);
    assertThat(new dev.pleat.testing.Frames(stayed).ofType("MESSAGES_SNAPSHOT")).hasSize(1);

    for (int had = 1; had <= stayed.size(); had++) {
      Cursor cursor =
          Cursor.parse(stayed.get(had - 1).at("/metadata/pleat/cursor").asText()).orElseThrow();
      assertThat(meaning(play(new Playback("t", cursor), true)))
          .as("after %d frames", had)
          .isEqualTo(meaning(stayed.subList(had, stayed.size())));
    }
  }

  @Test
  void aLateClientNeverSeesWithdrawnText() {
    dev.pleat.testing.Frames late = new dev.pleat.testing.Frames(play(new Playback("t", 0), false));

    assertThat(late.text()).isEqualTo("Let me look. It has been sent 🎁 today.");
    assertThat(late.ofType("MESSAGES_SNAPSHOT")).isEmpty();
    assertThat(late.phases()).containsExactly("a", "b", "b");
  }
}
