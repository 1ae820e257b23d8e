package dev.pleat.thread;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.context.Digest;
import dev.pleat.context.Replay;
import dev.pleat.json.Json;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What a release stored opens, whole, in every later one. Each folder under {@code formats} holds a
 * log as that format wrote it, and a digest of each prompt that the model was sent. Those files are
 * never rewritten.
 */
class StoredFormatTest {
  private final ThreadStore store = Stores.embedded();
  private final Script model = new Script();
  private final TestEngine thread =
      new TestEngine(store, new TestAgent().build(), model, model, TestEngine.LIMITS, "stored");

  private static List<String> lines(int format, String file) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/formats/v" + format, file));
  }

  private void restore(List<String> entries) {
    Stores.done(store.create(thread.thread()));
    Lease lease = Stores.done(store.acquire("stored", Duration.ofMinutes(1))).orElseThrow();
    Stores.done(
        store.append(
            lease,
            new ThreadStore.Write(
                0, entries, Map.of(), Set.of(), "0 a snapshot of another shape")));
    Stores.done(store.release(lease, Set.of()));
  }

  static IntStream formats() {
    return IntStream.rangeClosed(1, Entry.FORMAT);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void aStoredThreadGivesTheSamePromptsAndCarriesOn(int format) throws IOException {
    restore(lines(format, "log.jsonl"));
    Replay replay = new Replay();

    assertThat(thread.entries(0).stream().flatMap(entry -> replay.take(entry).stream()))
        .extracting(call -> Long.toHexString(Digest.of(Json.write(call.prompt().get()))))
        .isEqualTo(lines(format, "prompts.txt"));
    thread.say("Still there?");
    assertThat(model.last().system()).contains("Be brief.");
    assertThat(thread.answer()).isEqualTo("Done.");
  }

  @Test
  void theCurrentFormatsLogHasEveryKindOfEventAndLosesNoField() throws IOException {
    List<String> stored = lines(Entry.FORMAT, "log.jsonl");
    restore(stored);

    assertThat(thread.entries(0)).extracting(Json::write).isEqualTo(stored);
    assertThat(thread.entries(0).stream().<Class<?>>map(entry -> entry.event().getClass()))
        .contains(Event.class.getPermittedSubclasses());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      false | The user rejected this call, said the tool.                                  | OK
      true  | No such order.                                                               | FAILED
      true  | The user rejected this call, so it was not run. They said: No.               | REJECTED
      true  | The user stopped the turn, so this call was not run.                         | NOT_RUN
      true  | The server restarted while this call ran: outcome unknown. It may have taken | UNKNOWN
      """)
  void aResultOfFormatOneGetsItsStatus(boolean failed, String view, Result.Status status)
      throws IOException {
    JsonNode entry = Json.read(lines(1, "log.jsonl").get(7), JsonNode.class);
    entry.withObject("/event/result").put("failed", failed).withObject("/view").put("text", view);
    restore(List.of(entry.toString()));

    assertThat(thread.events(Event.ToolFinished.class).get(0).result().status()).isEqualTo(status);
  }

  @Test
  void theMissionLinesOfFormatOneGetTheirKinds() throws IOException {
    restore(lines(1, "log.jsonl"));

    assertThat(thread.state().memory().memory().missionKinds())
        .contains(MissionLine.Kind.ACTION, MissionLine.Kind.PHASE, MissionLine.Kind.ANSWERED)
        .isEqualTo(thread.state().root().missionKinds());
  }

  @Test
  void aThreadOfFormatOneHasAStandingAndCanBeForked() throws IOException {
    restore(lines(1, "log.jsonl"));
    List<Entry> entries = thread.entries(0);
    Supplier<Standing> standing =
        () -> Stores.done(thread.engine().log().standing(thread.thread()));

    assertThat(List.of(standing.get(), standing.get()))
        .extracting(Standing::lastActivity)
        .containsOnly(entries.get(entries.size() - 1).at());
    thread.forkAt(entries.size()).say("In a branch?");
    assertThat(model.last().system()).contains("Be brief.");
    thread.say("Still there?");
    assertThat(standing.get().lastActivity()).isNotEqualTo(entries.get(entries.size() - 1).at());
  }

  @Test
  void aLogFromANewerReleaseIsRefused() {
    restore(List.of("{\"v\":" + (Entry.FORMAT + 1) + ",\"event\":{\"type\":\"unheard_of\"}}"));

    assertThatThrownBy(thread::state).hasMessageContaining("Upgrade Pleat");
  }
}
