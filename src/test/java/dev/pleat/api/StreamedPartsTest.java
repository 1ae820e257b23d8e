package dev.pleat.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.live.LiveReply;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Regions;
import dev.pleat.thread.Spend;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reasoning and tool calls stream, and a client that drops at any frame gets exactly the rest. */
class StreamedPartsTest {
  private static final LiveReply.Call FIRST = new LiveReply.Call("r1", "a", "{\"n\":1}");
  private static final LiveReply.Call SECOND = new LiveReply.Call("r2", "b", "{\"n\":2}");
  private static final List<LiveReply> GROWING =
      List.of(
          LiveReply.of("Hm", "", List.of()),
          LiveReply.of("Hmm.", "So", List.of()),
          LiveReply.of("Hmm.", "So:", List.of(new LiveReply.Call("r1", "a", "{"))),
          LiveReply.of("Hmm.", "So:", List.of(FIRST, new LiveReply.Call("r2", "b", "{\"n"))));
  private static final String STREAMED =
      "<REASONING_START><REASONING_MESSAGE_START>Hmm.<REASONING_MESSAGE_END><REASONING_END>"
          + "<TEXT_MESSAGE_START>So:<TOOL_CALL_START r1>{\"n\":1}<TOOL_CALL_END r1>"
          + "<TOOL_CALL_START r2>{\"n";

  @Test
  void theLogCompletesWhatWasStreamed() {
    check(replied(FIRST, SECOND), "\":2}<TOOL_CALL_END r2><TEXT_MESSAGE_END>");
  }

  @Test
  void aCallThatWasNotLoggedIsTakenBack() {
    check(replied(FIRST), "<TOOL_CALL_END r2><MESSAGES_SNAPSHOT><TEXT_MESSAGE_END>");
  }

  @Test
  void aCancelKeepsTheTextAndTakesBackTheCalls() {
    check(
        new Event.CallFailed("m", "So:", "Stopped.", false, false),
        "<TOOL_CALL_END r2><MESSAGES_SNAPSHOT><TEXT_MESSAGE_END>");
  }

  @Test
  void aFailureTakesAllBackAndAnnouncesTheRetry() {
    Event.Retry retry = new Event.Retry(2, "default", 500, "default", 500L);
    Event failed = new Event.CallFailed("m", "So:", "Cut.", true, false, null, retry);

    check(failed, "<TOOL_CALL_END r2><TEXT_MESSAGE_END><MESSAGES_SNAPSHOT><CUSTOM>");
    assertThat(meaning(play(new Playback("t", 0), List.of(), failed)))
        .isEqualTo("<CUSTOM><CUSTOM>");
  }

  private static void check(Event end, String ending) {
    List<JsonNode> stayed = play(new Playback("t", 0), GROWING, end);
    assertThat(meaning(stayed)).isEqualTo("<CUSTOM>" + STREAMED + ending);

    for (int had = 1; had <= stayed.size(); had++) {
      Cursor cursor =
          Cursor.parse(stayed.get(had - 1).at("/metadata/pleat/cursor").asText()).orElseThrow();
      // Once a client has had part of the ending, no replica still has the reply's buffer.
      boolean logged = !("<CUSTOM>" + STREAMED).startsWith(meaning(stayed.subList(0, had)));
      assertThat(meaning(play(new Playback("t", cursor), logged ? List.of() : GROWING, end)))
          .as("after %d frames", had)
          .isEqualTo(meaning(stayed.subList(had, stayed.size())));
    }
  }

  private static List<JsonNode> play(Playback playback, List<LiveReply> live, Event end) {
    List<JsonNode> frames = new ArrayList<>();
    if (playback.position() == 0) {
      Regions tokens = Json.read("{}", Regions.class);
      frames.addAll(
          playback.take(entry(1, new Event.CallStarted(1, "m", "x", tokens, 0, null)), null));
      live.forEach(soFar -> frames.addAll(playback.upTo(soFar)));
    }
    Entry last = entry(2, end);
    frames.addAll(playback.take(last, playback.withdraws(last) ? Json.array() : null));
    return frames;
  }

  private static Entry entry(int position, Event event) {
    return new Entry(Entry.FORMAT, position, Instant.EPOCH, "run", "phase", event);
  }

  private static Event replied(LiveReply.Call... calls) {
    List<LoggedToolCall> logged =
        Stream.of(calls)
            .map(
                call ->
                    new LoggedToolCall(
                        call.handle(), call.tool(), call.arguments(), 0, false, false))
            .toList();
    Message.Assistant shown = new Message.Assistant("", List.of(), null);
    return new Event.Replied(
        "m", "So:", logged, shown, 0, new Spend(null, null, 0, null), false, "Hmm.");
  }

  private static String meaning(List<JsonNode> frames) {
    return frames.stream()
        .map(
            frame ->
                frame.has("delta")
                    ? frame.path("delta").asText()
                    : "<"
                        + (frame.path("type").asText() + " " + frame.path("toolCallId").asText())
                            .strip()
                        + ">")
        .collect(joining());
  }
}
