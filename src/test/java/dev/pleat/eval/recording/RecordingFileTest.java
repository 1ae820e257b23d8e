package dev.pleat.eval.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.ToolCall;
import dev.pleat.testing.Stores;
import dev.pleat.tool.Refusal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingFileTest {
  private static final String MESSAGES =
      "[{'role':'user','content':'Héllo'},{'role':'assistant','content':'Hi'}]";
  private static final String TALK = "{'messages':" + MESSAGES + "}";

  @TempDir Path folder;

  private static byte[] bytes(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }

  private static byte[] gzipped(byte[] plain) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(out)) {
      gzip.write(plain);
    }
    return out.toByteArray();
  }

  private List<RecordingFile.Entry> entries(String name, byte[] content) throws IOException {
    RecordingFile file = new RecordingFile(Files.write(folder.resolve(name), content));
    return Stores.done(file.entries().collect().asList());
  }

  /** Each entry's line, with its first message or why it cannot be replayed. */
  private List<String> read(String name, byte[] content) throws IOException {
    List<String> lines = new ArrayList<>();
    for (RecordingFile.Entry entry : entries(name, content)) {
      String place = entry.place().replace(folder.resolve(name) + ":", "");
      try {
        lines.add(place + " " + entry.recording().get().turns().get(0).user());
      } catch (Refusal refusal) {
        lines.add(place + " " + refusal.getMessage());
      }
    }
    return lines;
  }

  private Recording parse(String... messages) throws IOException {
    return entries("a.jsonl", bytes("[" + String.join(",", messages) + "]"))
        .get(0)
        .recording()
        .get();
  }

  private static String calling(String... ids) {
    return Stream.of(ids)
        .map(id -> "{'id':'" + id + "','function':{'name':'get','arguments':'{}'}}")
        .collect(joining(",", "{'role':'assistant','content':null,'tool_calls':[", "]}"));
  }

  private static String result(String id, String text) {
    return "{'role':'tool','tool_call_id':'" + id + "','content':'" + text + "'}";
  }

  private static String said(String role, String text) {
    return "{'role':'" + role + "','content':'" + text + "'}";
  }

  @Test
  void everyWayOfSavingALogGivesTheSameRecording() throws IOException {
    String windows = "\uFEFF" + TALK + "\r\n\r\n" + TALK;

    assertThat(read("a.jsonl", bytes(windows))).containsExactly("1 Héllo", "3 Héllo");
    assertThat(read("a.jsonl.gz", gzipped(bytes(windows)))).containsExactly("1 Héllo", "3 Héllo");
    assertThat(read("a.json", bytes(windows))).containsExactly("1 Héllo", "3 Héllo");
    assertThat(read("a.json", bytes("[\n" + TALK + ",\n" + TALK + "]")))
        .containsExactly("2 Héllo", "3 Héllo");
    assertThat(read("a.json", bytes(MESSAGES))).containsExactly("1 Héllo");
  }

  @Test
  void aBadLineIsNamedAndCostsNoOther() throws IOException {
    String lines =
        String.join(
            "\n",
            "{'messages':[",
            "{'messages':[{'role':'robot'}]}",
            "{'messages':[{'role':'user','content':'Hi'}]}",
            "{'messages':[{'role':'assistant','content':[{'type':'tool_use'}]}]}",
            "{'exact':3,'messages':" + MESSAGES + "}",
            TALK);

    assertThat(read("a.jsonl", bytes(lines)))
        .zipSatisfy(
            List.of(
                "1 It is not valid JSON",
                "2 Message 1: Its role must be",
                "3 It has no reply",
                "4 Message 1: It is in Anthropic's Messages form",
                "5 exact must be",
                "6 Héllo"),
            (line, start) -> assertThat(line).startsWith(start));
  }

  @Test
  void aFileThatCannotBeReadNamesTheCause() throws IOException {
    String json = TALK.replace('\'', '"');
    byte[] whole = gzipped(bytes(TALK + "\n"));

    assertThat(read("a.jsonl", new byte[0])).containsExactly("1 The file holds no recording.");
    assertThat(read("a.jsonl", json.getBytes(StandardCharsets.UTF_16)))
        .containsExactly("1 The file is UTF-16. Save it as UTF-8.");
    assertThat(read("a.jsonl", json.getBytes(ISO_8859_1)).get(0)).contains("Invalid UTF-8");
    assertThat(read("a.jsonl.gz", bytes(TALK)).get(0)).contains("Not in GZIP format");
    assertThat(read("a.jsonl.gz", Arrays.copyOf(whole, whole.length - 12)))
        .last()
        .asString()
        .contains("cannot be read from here on");
  }

  @Test
  void instructionsPartsAndMessagesInARowAreJoined() throws IOException {
    Recording recording =
        parse(
            said("system", "A"),
            said("developer", "B"),
            "{'role':'user','content':[{'type':'text','text':'C'},{'type':'image_url','image_url':{}}]}",
            said("user", "D"),
            said("assistant", "E"),
            said("assistant", "F"),
            said("system", "G"),
            said("assistant", "H"));

    assertThat(recording.system()).isEqualTo("A\n\nB");
    assertThat(recording.turns())
        .extracting(Recording.Turn::user)
        .containsExactly("C\n\nD", "Continue.", "G");
    assertThat(recording.notes())
        .hasSize(3)
        .contains("Parts of type image_url are left out (message 3).");
  }

  @Test
  void resultsFindTheirCallsThoughIdsRepeatOrResultsAreMissing() throws IOException {
    Recording recording =
        parse(
            said("user", "Go"),
            calling("a", "b"),
            result("b", "first"),
            calling("a", "a"),
            result("a", "second"),
            result("a", "third"),
            result("z", "stray"));

    assertThat(recording.steps())
        .extracting(Recording.Step::results)
        .containsExactly(List.of("(No result was recorded.)", "first"), List.of("second", "third"));
    assertThat(recording.steps().stream().flatMap(step -> step.reply().calls().stream()))
        .extracting(ToolCall::id)
        .doesNotHaveDuplicates();
    assertThat(recording.notes())
        .containsExactly(
            "A result that answers no call is left out (message 7).",
            "A call with no result gets \"(No result was recorded.)\" (message 2).");
  }

  @Test
  void aScenarioIsToldFromARecordingByItsContent() throws IOException {
    Path file = folder.resolve("a.json");

    assertThat(
            RecordingFile.holdsRecordings(
                Files.write(file, bytes("{'tools':[{}]," + TALK.substring(1)))))
        .isTrue();
    assertThat(RecordingFile.holdsRecordings(Files.write(file, bytes("{'agent':" + TALK + "}"))))
        .isFalse();
  }
}
