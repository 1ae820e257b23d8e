package dev.pleat.thread;

import static dev.pleat.testing.Script.call;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.context.Digest;
import dev.pleat.context.Replay;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Overrides;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Multi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/**
 * Writes the sample log of the current format, for {@link StoredFormatTest}. Run it with {@code
 * -Dtest=FormatSample}, and only for a format that has not been released.
 */
class FormatSample {
  private final ThreadStore store = Stores.embedded();
  private final Script model = new Script();
  private final Agent agent =
      new TestAgent()
          .tool("peek", Traits.READS.asTransient(), call -> Outcome.text(Samples.words(1, 80)))
          .tool("refund", Traits.WRITES.withApproval(), call -> Outcome.text("Refunded."))
          .phase("look", List.of("peek"))
          .phase("act", List.of("refund"), "peek")
          .delegating()
          .policy(new Budget(2_000, 2_000, 600, 1_000, 1_000, 0, 500), Policy.History.COMPACT, 20)
          .build();

  private TestEngine start() {
    Script summariser =
        new Script()
            .otherwise(
                prompt ->
                    Script.text(
                        "{\"goal\":\"\",\"constraints\":[],\"decisions\":[\"Refund\"],\"actions\":[],\"open_questions\":[]}"));
    return new TestEngine(store, agent, model, summariser, TestEngine.LIMITS, "stored");
  }

  @Test
  void write() throws IOException {
    TestEngine first = start();
    model
        .then(call("peek", "{}"))
        .then(call("delegate", "{'task':'Check it.'}"))
        .then("Checked.")
        .then(call("phase_handoff", "{'next_phase':'act','artifacts':[{'key':'k','text':'v'}]}"))
        .then(call("refund", "{'n':1}"), call("refund", "{'n':2}"))
        .thenStream(prompt -> Script.stalling("One mo"));
    first.send(new Input.Say("first", "Be brief.", true));
    first.post(
        new Input.Resume(
            "answer",
            List.of(new Input.Decision("r4", true, null), new Input.Decision("r5", false, "No."))));
    Awaitility.await().until(() -> model.prompts().size() == 6);
    first.close();

    TestEngine second = start();
    second.send(new Input.Say("too-long-to-pin", Samples.words(2, 200), true));
    model.thenStream(
        prompt ->
            Multi.createFrom().failure(new ModelFailure(ModelFailure.Kind.TEMPORARY, "Busy.")));
    model.then(
        new Reply("So.", List.of(), TextNode.valueOf("Hmm."), false, new Usage(1, 0, 0, 605, 600)));
    IntStream.range(0, 5).forEach(n -> second.say(Samples.words(n, 200)));

    TestEngine sibling = second.forkAt(second.state().position());
    TestEngine branch = second.forkAt(second.state().position());
    model.then(call("peek", "{}")).then(Script.handoff("act")).then(call("refund", "{'n':3}"));
    sibling.say("One more.");
    sibling.approve();
    branch.say("Anything else?");

    ClientSetup setup =
        new ClientSetup(
            "Be kind.",
            List.of(new ToolSpec("pick", "", Json.object())),
            Json.object().put("type", "object"),
            100,
            Overrides.NONE);
    model.then(call("pick", "{}")).then("Red.").then("{}");
    List<Message> history =
        List.of(
            new Message.User("Hi."),
            new Message.Assistant("Hello.", List.of(), null),
            new Message.User("Pick."));
    branch.send(new Input.History(branch.state().position(), setup, history, Sender.UNKNOWN));
    branch.send(
        new Input.History(
            branch.state().position(),
            setup,
            List.of(new Message.ToolResult("", "", "Red", false)),
            Sender.UNKNOWN));

    Path folder = Files.createDirectories(Path.of("src/test/resources/formats/v" + Entry.FORMAT));
    List<Entry> entries = branch.entries(0);
    Replay replay = new Replay();
    Files.write(folder.resolve("log.jsonl"), entries.stream().map(Json::write).toList());
    Files.write(
        folder.resolve("prompts.txt"),
        entries.stream()
            .flatMap(entry -> replay.take(entry).stream())
            .map(past -> Long.toHexString(Digest.of(Json.write(past.prompt().get()))))
            .toList());
  }
}
