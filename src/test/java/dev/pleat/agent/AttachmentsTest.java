package dev.pleat.agent;

import static dev.pleat.testing.SampleFiles.pdf;
import static dev.pleat.testing.SampleFiles.png;
import static dev.pleat.testing.Script.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Prompt;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.Sender;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Images, PDFs and text files, from a message or a result to the prompt. */
class AttachmentsTest {
  private final Script model = new Script();
  private final TestEngine engine =
      new TestAgent()
          .tool(
              "shot",
              call ->
                  Outcome.text("").withFiles(List.of(png("", call.arguments().path("n").asInt()))))
          .on(model);

  @AfterEach
  void stop() {
    engine.close();
  }

  private List<Event> say(String text, Media... files) {
    return engine.send(
        new Input.Say(UUID.randomUUID().toString(), text, false, Sender.UNKNOWN, List.of(files)));
  }

  private List<String> shown() {
    return Prompts.media(model.last()).stream().map(Media::data).toList();
  }

  @Test
  void theModelGetsTheBytesAndTheBudgetTheirCostButTheLogHoldsNeither() {
    Media photo = png("cat.png", 1);
    Media paper = pdf("paper.pdf", 2);

    say("", photo, paper);

    assertThat(shown()).containsExactly(photo.data(), paper.data());
    assertThat(model.lastSeen()).isEqualTo("[Image m1.f1: cat.png]\n[PDF m1.f2: paper.pdf]");
    assertThat(engine.events(Event.CallStarted.class).get(0).tokens().conversation())
        .isBetween(5_600, 5_650);
    assertThat(Json.write(engine.entries(0)) + Json.write(engine.state()))
        .doesNotContain(photo.data(), paper.data());
  }

  @Test
  void oldImagesLeaveThePromptAndCanBeReadAgain() {
    for (int n = 1; n <= 40; n++) {
      model.then(call("shot", "{'n':" + n + "}"));
    }
    engine.say("Watch the screen.");

    assertThat(shown()).contains(png("", 40).data()).doesNotContain(png("", 1).data());
    model.prompts().forEach(prompt -> Prompts.assertWithin(Budget.DEFAULT, prompt));

    model.then(call("query_result", "{'result':'r1'}"), call("query_result", "{'result':'r2.f1'}"));
    engine.say("And at first?");

    assertThat(shown()).endsWith(png("", 1).data(), png("", 2).data());
  }

  @Test
  void aLongThreadOfMessagesWithImagesStaysWithinItsBudget() {
    for (int n = 0; n < 14; n++) {
      say("Compare these.", png("a.png", n), png("b.png", 100 + n), pdf("c.pdf", 1));
      assertThat(shown()).contains(png("", n).data());
    }
    model.then(call("query_result", "{'result':'m2.f1'}"));
    engine.say("And the second time?");

    assertThat(shown()).endsWith(png("", 1).data());
    assertThat(engine.events(Event.Compacted.class)).isNotEmpty();
    model.prompts().stream()
        .filter(prompt -> prompt.purpose() == Prompt.Purpose.WORK)
        .forEach(prompt -> Prompts.assertWithin(Budget.DEFAULT, prompt));
  }

  @Test
  void theUserAndTheModelAreBothToldOfAFileThatTheBudgetCannotHold() {
    say("Read it.", pdf("book.pdf", 300));

    assertThat(shown()).isEmpty();
    assertThat(model.lastSeen()).contains("book.pdf. Not shown: it takes about 690000 tokens");
    assertThat(engine.events(Event.InputRefused.class))
        .map(Event.InputRefused::code)
        .containsExactly("file_over_budget");
  }

  @Test
  void aLongTextFileIsCutAndItsMiddleCanBeRead() {
    String text =
        Samples.words(1, 20_000) + "\nThe code is zebra-4471.\n" + Samples.words(2, 20_000);
    model.then(call("query_result", "{'result':'m1.f1','grep':'zebra-'}"));

    say("Find the code.", Media.of("notes.txt", text.getBytes(UTF_8)));

    assertThat(Prompts.text(model.prompts().get(0)))
        .contains("Find the code.", "[File m1.f1: notes.txt]")
        .doesNotContain("zebra-4471");
    assertThat(model.lastSeen()).contains("zebra-4471");
    assertThat(shown()).isEmpty();
  }

  @Test
  void onlyTheLatestFilesThatFitOneRequestAreSent() {
    Media heavy = Media.of("", Arrays.copyOf(png("", 1).content(), 4_000_000));

    say("Compare.", heavy, heavy, heavy, heavy);

    assertThat(Prompts.media(model.last()))
        .map(Media::handle)
        .containsExactly("m1.f2", "m1.f3", "m1.f4");
    assertThat(model.lastSeen()).contains("m1.f1 is not shown: later files fill the request");
  }

  @Test
  void aBranchKeepsTheFilesOfAThreadThatIsDeleted() {
    model.then(call("shot", "{'n':2}"));
    say("Look.", png("", 1));
    Engine running = engine.engine();
    ThreadInfo branch =
        TestEngine.await(running.fork(engine.thread(), engine.state().position(), "branch", null));
    TestEngine.await(running.delete(engine.thread().id()));

    TestEngine.await(running.send(branch, new Input.Say("again", "And now?", false)));
    engine.rest();

    assertThat(model.lastSeen()).isEqualTo("And now?");
    assertThat(shown()).containsExactly(png("", 1).data(), png("", 2).data());
  }

  @Test
  void recallFindsAFileByItsNameOrItsText() {
    String text = Samples.words(1, 20_000) + " zebra " + Samples.words(2, 20_000);
    say("Keep these.", Media.of("notes.txt", text.getBytes(UTF_8)), png("giraffe.png", 1));
    model.then(call("recall", "{'query':'zebra giraffe'}"));

    engine.say("Where were the animals?");

    assertThat(model.lastSeen())
        .containsPattern("file m1.f1: .*zebra")
        .contains("file m1.f2: giraffe.png");
  }

  @Test
  void theSameCallIsNoLoopWhileItsImageChanges() {
    AtomicInteger frame = new AtomicInteger();
    IntStream.range(0, 6).forEach(n -> model.then(call("screen", "{}")));
    TestAgent agent =
        new TestAgent()
            .tool(
                "screen",
                call -> Outcome.text("").withFiles(List.of(png("", frame.incrementAndGet()))));

    try (TestEngine watching = agent.on(model)) {
      watching.say("Wait for the page.");

      assertThat(watching.answer()).isEqualTo("Done.");
    }
  }
}
