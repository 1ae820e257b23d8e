package dev.pleat.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.Message;
import dev.pleat.model.Reply;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Outcome;
import io.smallrye.mutiny.Multi;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What the engine moves to and from a real Redis, and on which threads. */
class StoreTrafficTest {
  private static final RedisServer REDIS = RedisServer.start();
  private final Script model = new Script();
  private final TestEngine thread =
      new TestEngine(
          Stores.redis(REDIS),
          new TestAgent()
              .tool(
                  "look",
                  call -> Outcome.text(Samples.words(call.idempotencyKey().hashCode(), 300)))
              .build(),
          model);

  @AfterAll
  static void stopRedis() {
    REDIS.close();
  }

  private static long bytes(String way) {
    return Long.parseLong(
        REDIS.ask("INFO", "stats").replaceAll("(?s).*total_net_" + way + "_bytes:(\\d+).*", "$1"));
  }

  private TestEngine anotherReplica() {
    return new TestEngine(
        Stores.redis(REDIS),
        new TestAgent().build(),
        model,
        model,
        TestEngine.LIMITS,
        thread.thread().id());
  }

  @Test
  void aFullInboxIsReadAboutTwiceAndEachMessageArrivesWhole() {
    CompletableFuture<Reply> held = new CompletableFuture<>();
    model.thenStream(prompt -> Multi.createFrom().completionStage(held));
    thread.post(new Input.Say("first", "Wait.", false));
    List<String> texts = IntStream.range(0, 20).mapToObj(n -> Samples.words(n, 8_000)).toList();
    long before = bytes("output");
    texts.forEach(text -> thread.post(new Input.Say(UUID.randomUUID().toString(), text, false)));
    held.complete(Script.text("Done."));
    thread.rest();

    assertThat(bytes("output") - before)
        .isLessThan(3L * texts.stream().mapToInt(String::length).sum());
    assertThat(thread.events(Event.TurnStarted.class).stream().skip(1).map(Event.TurnStarted::text))
        .containsExactlyElementsOf(texts);
  }

  @Test
  void aTurnWithOneToolCallMovesUnder50Kilobytes() {
    model.otherwise(
        prompt ->
            prompt.messages().get(prompt.messages().size() - 1) instanceof Message.User
                ? Script.calls(Script.call("look", "{}"))
                : Script.text(Samples.words(1, 250)));
    IntStream.range(0, 20).forEach(n -> thread.post(new Input.Say("early-" + n, "Look.", false)));
    thread.rest();

    long before = bytes("input") + bytes("output");
    for (int turn = 0; turn < 20; turn++) {
      thread.post(new Input.Say("late-" + turn, "Look.", false));
      thread.rest();
    }
    assertThat((bytes("input") + bytes("output") - before) / 20).isLessThan(50_000);
  }

  @Test
  void aReplicaThatIsFarBehindReadsLittleMoreThanOneThatNeverSawTheThread() {
    model.otherwise(prompt -> Script.text(Samples.words(1, 250)));
    thread.say("One.");
    TestEngine elsewhere = anotherReplica();
    IntStream.range(0, 60).forEach(turn -> elsewhere.say("More."));
    ThreadLog stranger = new ThreadLog(thread.engine().log().store());

    long start = bytes("output");
    ThreadState loaded = TestEngine.await(stranger.state(thread.thread().id()));
    long byStranger = bytes("output") - start;
    assertThat(thread.state()).isEqualTo(loaded);
    long byReplicaBehind = bytes("output") - start - byStranger;
    assertThat(byReplicaBehind).isLessThan(byStranger * 3 / 2);
  }

  @Test
  void aStateThatWasKeptIsDroppedWhenItsThreadIsBegunAgainElsewhere() {
    thread.say("One.");
    TestEngine elsewhere = anotherReplica();
    TestEngine.await(elsewhere.engine().delete(thread.thread().id()));
    elsewhere.say("Two.");
    elsewhere.say("Three.");

    assertThat(thread.state().transcript().requests())
        .map(request -> request.shown().text())
        .containsExactly("Two.", "Three.");
  }
}
