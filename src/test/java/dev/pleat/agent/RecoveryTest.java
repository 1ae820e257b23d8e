package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.agent.loop.Limits;
import dev.pleat.model.Message;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Input;
import dev.pleat.thread.Item;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/**
 * One engine stops in mid-step, and another takes the thread over from Redis without being asked.
 */
class RecoveryTest {
  private static final RedisServer REDIS = RedisServer.start();
  private static final Limits LIMITS =
      new Limits(
          Duration.ofMinutes(1),
          9,
          Duration.ofMillis(1),
          Duration.ofSeconds(8),
          10,
          10,
          10,
          1_000_000,
          Duration.ofMinutes(2),
          Duration.ofMinutes(1));

  private final String threadId = UUID.randomUUID().toString();
  private final Script model = new Script();
  private final BlockingQueue<String> started = new LinkedBlockingQueue<>();

  @AfterAll
  static void stopRedis() {
    REDIS.close();
  }

  private TestEngine replica(Uni<Outcome> toolsGive) {
    Function<Invocation, Uni<Outcome>> body =
        call -> toolsGive.onSubscription().invoke(() -> started.add(call.idempotencyKey()));
    Agent agent =
        new TestAgent()
            .asyncTool("read", Traits.READS, body)
            .asyncTool("charge", Traits.WRITES, body)
            .delegating()
            .build();
    return new TestEngine(Stores.redis(REDIS), agent, model, model, LIMITS, threadId);
  }

  private static void takeOver(TestEngine replica) {
    replica.engine().start();
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> replica.state().turn() == null);
    replica.close();
  }

  @Test
  void aRepeatableToolRunsAgainWithItsKeyAndAnyOtherIsReportedAsUnknown()
      throws InterruptedException {
    model.then(call("read", "{}"), call("charge", "{}"));
    TestEngine first = replica(Uni.createFrom().nothing());
    first.post(new Input.Say("1", "Go.", false));
    List<String> keys = List.of(started.take(), started.take());
    first.close();

    TestEngine second = replica(Uni.createFrom().item(Outcome.text("Fine.")));
    takeOver(second);

    assertThat(started).hasSize(1).isSubsetOf(keys);
    assertThat(Prompts.results(model.last()))
        .satisfiesExactly(
            read -> assertThat(read.text()).isEqualTo("Fine."),
            charge -> assertThat(charge.text()).contains("outcome unknown"));
    assertThat(second.state().transcript().steps()).allMatch(Item.Step::seen);
  }

  @Test
  void aStepThatKeepsKillingTheServerIsGivenUp() throws InterruptedException {
    model.then(call("read", "{}"));
    for (int crash = 0; crash < 6; crash++) {
      TestEngine doomed = replica(Uni.createFrom().nothing());
      doomed.post(new Input.Say("1", "Go.", false));
      started.take();
      doomed.close();
    }
    TestEngine last = replica(Uni.createFrom().nothing());
    takeOver(last);

    assertThat(last.ending().code()).isEqualTo("recovery_limit");
    assertThat(started).isEmpty();
  }

  @Test
  void onlyTheThreadThatKeepsKillingTheServerIsGivenUp() throws InterruptedException {
    model.then(call("read", "{}")).then(call("read", "{'n':1}"));
    ThreadInfo bystander =
        new ThreadInfo("by-" + threadId, "test", Engine.LOCAL_USER, "", Instant.EPOCH);
    for (int crash = 0; crash < 6; crash++) {
      TestEngine doomed = replica(Uni.createFrom().nothing());
      doomed.post(new Input.Say("1", "Go.", false));
      started.take();
      TestEngine.await(doomed.engine().send(bystander, new Input.Say("1", "Go.", false)));
      if (crash < 3) {
        started.take();
      }
      doomed.close();
    }

    TestEngine last = replica(Uni.createFrom().item(Outcome.text("Fine.")));
    last.engine().start();
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> TestEngine.await(last.engine().log().state(bystander.id())).turn() == null);
    takeOver(last);

    assertThat(last.ending().code()).isEqualTo("recovery_limit");
    assertThat(model.lastSeen()).isEqualTo("Fine.");
  }

  @Test
  void aSubAgentCarriesOnWhereItWasInterrupted() throws InterruptedException {
    model
        .then(call("delegate", "{'task':'Do it.','tools':['read']}"))
        .then(call("read", "{}"))
        .then("It was fine.");
    TestEngine first = replica(Uni.createFrom().nothing());
    first.post(new Input.Say("1", "Go.", false));
    started.take();
    first.close();

    TestEngine second = replica(Uni.createFrom().item(Outcome.text("Fine.")));
    takeOver(second);

    assertThat(model.prompts()).hasSize(4);
    assertThat(Prompts.results(model.prompts().get(2))).map(Message::text).containsExactly("Fine.");
    assertThat(model.lastSeen()).isEqualTo("It was fine.");
  }

  @Test
  void aSubAgentStopsBetweenStepsAtAShutdownAndRepeatsNothing() throws InterruptedException {
    model
        .then(call("delegate", "{'task':'Do it.','tools':['charge']}"))
        .then(call("charge", "{}"))
        .then("It is charged.");
    CompletableFuture<Outcome> answer = new CompletableFuture<>();
    TestEngine first = replica(Uni.createFrom().completionStage(answer));
    first.post(new Input.Say("1", "Go.", false));
    started.take();
    Uni<Void> stopped = first.engine().stop(Duration.ofMinutes(1));
    answer.complete(Outcome.text("Charged."));
    TestEngine.await(stopped);
    assertThat(model.prompts()).hasSize(2);

    takeOver(replica(Uni.createFrom().nothing()));

    assertThat(started).isEmpty();
    assertThat(Prompts.results(model.prompts().get(2)))
        .map(Message::text)
        .containsExactly("Charged.");
    assertThat(model.lastSeen()).isEqualTo("It is charged.");
  }

  @Test
  void deletingAThreadStopsItsRun() {
    CompletableFuture<Boolean> asked = new CompletableFuture<>();
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    model.thenStream(
        prompt ->
            Script.stalling("Hm")
                .invoke(() -> asked.complete(true))
                .onCancellation()
                .invoke(() -> closed.complete(true)));
    TestEngine replica = replica(Uni.createFrom().nothing());
    replica.post(new Input.Say("1", "Go.", false));
    asked.join();
    TestEngine.await(replica.engine().delete(threadId));
    replica.rest();

    assertThat(closed).succeedsWithin(Duration.ofSeconds(30));
    assertThat(replica.entries(0)).isEmpty();
  }
}
