package dev.pleat.context;

import static dev.pleat.testing.Script.call;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.json.Json;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * References, through the engine: what the model is shown must give back what the tool returned.
 */
class RepeatsTest {
  private static final Pattern REFERENCE =
      Pattern.compile("\\[next (\\d+) lines as last shown above]");

  private final Script model = new Script();
  private final Map<Integer, String> files = new ConcurrentHashMap<>();

  private TestEngine thread(Budget budget) {
    return new TestAgent()
        .tool("read", call -> Outcome.text(files.get(call.arguments().path("n").asInt())))
        .policy(budget, Policy.History.TRIM, 500)
        .on(model);
  }

  private static List<String> source(int seed, int lines) {
    return IntStream.range(0, lines)
        .mapToObj(
            n ->
                n % 7 == 6
                    ? "}"
                    : "  value"
                        + seed
                        + "_"
                        + n
                        + " = "
                        + Samples.words(seed * 1_000L + n, 5).strip()
                        + ";")
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static String numbered(List<String> lines, int first) {
    return IntStream.range(0, lines.size())
        .mapToObj(n -> "%6d\t%s".formatted(first + n, lines.get(n)))
        .collect(joining("\n"));
  }

  private void reads(String... texts) {
    for (String text : texts) {
      files.put(files.size() + 1, text);
      model.then(call("read", "{'n':" + files.size() + "}"));
    }
  }

  @Test
  void aFileReadAgainAfterAnEditShowsOnlyWhatIsNew() {
    List<String> before = source(1, 60);
    List<String> after = new ArrayList<>(before);
    after.add(30, "  inserted = true;");
    reads(numbered(before, 1), numbered(after, 1));
    TestEngine thread = thread(Budget.DEFAULT);
    thread.say("Go.");

    assertThat(model.lastSeen().lines())
        .containsExactly(
            "     1\t" + before.get(0),
            "[next 29 lines as last shown above]",
            "    31\t  inserted = true;",
            "    32\t" + before.get(30),
            "[next 29 lines as last shown above]");
    assertThat(thread.events(Event.ToolFinished.class).get(1).plain())
        .isEqualTo(numbered(after, 1));
    assertThat(Prompts.tools(model.last())).doesNotContain("query_result");
  }

  @Test
  void aReferenceNamesItsSourceWhenAnotherVersionHasBeenShownSince() {
    List<String> first = source(1, 30);
    List<String> second = source(2, 30);
    second.set(0, first.get(0));
    reads(numbered(first, 1), numbered(second, 1), numbered(first, 1) + "\nThe end.");
    thread(Budget.DEFAULT).say("Go.");

    assertThat(model.lastSeen()).contains("[next 29 lines as in the result of the first read(1)]");
  }

  @Test
  void aResultThatEchoesACallRefersToItsArguments() {
    List<String> written = source(1, 9);
    files.put(1, numbered(written, 40));
    model.then(call("read", Json.object().put("n", 1).put("text", String.join("\n", written))));
    thread(Budget.DEFAULT).say("Go.");

    assertThat(model.lastSeen())
        .isEqualTo("    40\t" + written.get(0) + "\n[next 8 lines as last shown above]");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void everyViewInEveryPromptExpandsToItsResultAlsoAfterItsSourceHasLeft(int seed) {
    Random random = new Random(seed);
    List<List<String>> sources = List.of(source(1, 70), source(2, 50), source(3, 90));
    for (int read = 0; read < 60; read++) {
      List<String> lines = sources.get(random.nextInt(3));
      lines.add(
          random.nextInt(lines.size()),
          "  edit" + read + " = " + Samples.words(read, 12).strip() + (seed == 4 ? ";\r" : ";"));
      int from = random.nextInt(20);
      List<String> part = lines.subList(from, lines.size() - random.nextInt(20));
      reads(random.nextBoolean() ? numbered(part, from + 1) : String.join("\n", part) + "\n");
    }
    TestEngine thread = thread(Budget.DEFAULT.scaledTo(7_000));
    thread.say("Go.");

    ThreadState state = ThreadState.EMPTY;
    int references = 0;
    for (Entry entry : thread.entries(0)) {
      state = state.after(entry);
      if (entry.event() instanceof Event.CallStarted) {
        Map<String, PromptText> expanded = Repeats.expanded(state.transcript());
        references += expanded.size();
        expanded.forEach(
            (handle, view) ->
                assertThat(view.text())
                    .isEqualTo(files.get(Integer.parseInt(handle.substring(1)))));
        assertReadable(state, expanded);
      }
    }
    assertThat(references).isGreaterThan(100);
    assertThat(thread.events(Event.Shrunk.class)).isNotEmpty();
  }

  /**
   * A reader who takes the words at face value, and knows nothing of the stored references, gets
   * the same lines.
   */
  private static void assertReadable(ThreadState state, Map<String, PromptText> expanded) {
    List<String> above = new ArrayList<>();
    for (Transcript.Answered result : state.transcript().results()) {
      List<String> lines =
          Source.linesOf(result.view().text()).stream().map(NumberedLine::text).toList();
      for (int at = 1; at < lines.size(); at++) {
        Matcher reference = REFERENCE.matcher(lines.get(at));
        if (reference.matches()) {
          String whole =
              Source.linesOf(expanded.get(result.handle()).text()).stream()
                  .map(NumberedLine::text)
                  .collect(joining("\n"));
          assertThat(whole)
              .contains(
                  String.join(
                      "\n",
                      lastShown(above, lines.get(at - 1), Integer.parseInt(reference.group(1)))));
        }
      }
      above.addAll(lines);
      above.add("[end]");
    }
  }

  private static List<String> lastShown(List<String> above, String anchor, int count) {
    for (int at = above.size() - count - 1; ; at--) {
      List<String> passage = above.subList(at, at + count + 1);
      if (passage.get(0).equals(anchor)
          && passage.stream().noneMatch(line -> line.startsWith("["))) {
        return passage;
      }
    }
  }
}
