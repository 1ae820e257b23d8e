package dev.pleat.app.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.app.replicas.Hold.Moment;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.testing.ChatCaller;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Two real replicas on one Redis, with all that can happen to them. Those that end one go last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RecoveryIT {
  private static final int MOMENTS = Moment.values().length;
  private static final int POINTS = Integer.getInteger("pleat.points", MOMENTS);
  private static final int POINTS_PER_KILL = Integer.getInteger("pleat.pointsPerKill", MOMENTS);
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private static RedisServer redis;
  private static Errands errands;
  private static Pair pair;

  private final String thread = UUID.randomUUID().toString();

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    redis = RedisServer.start();
    errands = new Errands();
    pair = new Pair(data, errands, Map.of("PLEAT_REDIS_URL", redis.url()));
  }

  @BeforeEach
  void revive() {
    pair.revive();
  }

  @AfterEach
  void theProviderRefusedNothing() {
    assertThat(errands.refusals()).isEmpty();
  }

  @AfterAll
  static void stop() {
    pair.close();
    errands.close();
    redis.close();
  }

  @Test
  @Order(1)
  void aClientThatDropsAtEveryEventAndChangesReplicaSeesWhatOneThatStayedSaw() {
    Hold hold = errands.hold(thread, Moment.IN_TEXT, 40);
    try (ThreadClient stayer = startJob("a")) {
      stayer.answer(stayer.run(), Json.object().put("approved", true));
      List<JsonNode> hopped = new ArrayList<>();
      do {
        PleatServer next = pair.get(hopped.size() % 2 == 0 ? "b" : "a");
        try (ThreadClient hopper = ThreadClient.resume(next, thread, new Frames(hopped).cursor())) {
          hopped.add(hopper.next());
        }
        if (new Frames(hopped).text().endsWith(".39 ")) {
          hold.release();
        }
      } while (!new Frames(hopped).outcome().equals("success"));
      stayer.run();

      List<JsonNode> stayed = stayer.all().all();
      assertThat(new Frames(hopped).text()).isEqualTo(Errands.answer(Errands.JOB));
      assertThat(allButText(hopped)).isEqualTo(allButText(stayed));
      assertThat(new Frames(hopped).toolUses()).isEqualTo(new Frames(stayed).toolUses());
      for (int had = 2; had < stayed.size(); had++) {
        Frames before = new Frames(stayed.subList(0, had));
        try (ThreadClient late = ThreadClient.resume(pair.get("b"), thread, before.cursor())) {
          Frames rest = late.until(frame -> frame.at("/outcome/type").asText().equals("success"));
          assertThat(before.text() + rest.text()).isEqualTo(stayer.all().text());
        }
      }
    }
  }

  @Test
  @Order(2)
  void aMessageIsQueuedAndARunCancelledFromTheOtherReplica() {
    Hold hold = errands.hold(thread, Moment.BEFORE_FIRST_TOKEN, 1);
    startJob("a").close();
    try (ThreadClient client =
        ThreadClient.open(pair.other(hold.awaitReached()), "errands", thread)) {
      client.post(Errands.request(thread, 4));
      client.until("accepted");
      client.cancel();

      assertThat(client.run().outcome()).isEqualTo("cancelled");
      assertThat(client.run().text()).isEqualTo(Errands.answer(4));
      assertThat(errands.calls(thread, "charge")).isEmpty();
    }
  }

  @Test
  @Order(3)
  void aRunEndsProperlyThoughRedisRestartsInTheMiddleOfIt() {
    Hold hold = errands.hold(thread, Moment.IN_TEXT, 40);
    try (ThreadClient client = startJob("a");
        ThreadClient watcher = ThreadClient.open(pair.get("b"), "errands", thread)) {
      client.answer(client.run(), Json.object().put("approved", true));
      client.until("TEXT_MESSAGE_CONTENT");
      hold.awaitReached();
      redis.kill();
      hold.release();
      await()
          .atMost(PATIENCE)
          .until(() -> pair.get("a").get("/q/health/ready").statusCode() == 503);
      assertThat(pair.get("a").get("/q/health/live").statusCode()).isEqualTo(200);
      redis.restart();

      assertThat(client.run().outcome()).isEqualTo("success");
      assertThat(watcher.run().outcome()).isEqualTo("interrupt");
      assertThat(watcher.run().text()).endsWith(Errands.answer(Errands.JOB));
      assertThat(errands.calls(thread, "charge")).hasSize(1);
      assertThat(errands.calls(thread, "refund")).hasSize(1);
    }
  }

  @Test
  @Order(4)
  void aReplicaFrozenPastItsLeaseCannotWriteWhenItWakes() throws Exception {
    Hold hold = errands.hold(thread, Moment.BEFORE_FIRST_TOKEN, 1);
    startJob("a").close();
    PleatServer frozen = pair.get(hold.awaitReached());
    PleatServer other = pair.other(hold.awaitReached());
    String log;
    signal("STOP", frozen);
    try (ThreadClient client = ThreadClient.open(other, "errands", thread)) {
      assertThat(client.approve(client.run()).outcome()).isEqualTo("success");
      log = other.get("/v1/threads/" + thread + "/export").body();
      // It wakes to find a reply that tells it to charge the customer.
      hold.release();
    } finally {
      signal("CONT", frozen);
    }
    await()
        .atMost(PATIENCE)
        .until(() -> frozen.get("/q/metrics").body().contains("pleat_runs_active 0"));

    assertThat(frozen.get("/v1/threads/" + thread + "/export").body()).isEqualTo(log);
    assertThat(errands.calls(thread, "charge")).hasSize(1);
  }

  @Test
  @Order(5)
  void sigkillAtSeededPointsLosesNothingAndRepeatsNothingUnrepeatable() {
    Deque<Integer> seeds = new ArrayDeque<>(IntStream.range(0, POINTS).boxed().toList());
    for (int round = 0; !seeds.isEmpty(); round++) {
      assertThat(round).as("rounds").isLessThan(2 * POINTS);
      String victim = round % 2 == 0 ? "a" : "b";
      pair.revive();
      List<KillPoint> points = new ArrayList<>();
      while (points.size() < POINTS_PER_KILL && !seeds.isEmpty()) {
        points.add(new KillPoint(seeds.remove(), errands));
      }
      points.forEach(point -> point.begin(pair, victim));
      // The other replica may have got to a thread first. That point is tried again.
      List<KillPoint> missed =
          points.stream().filter(each -> !each.arrive().equals(victim)).toList();
      missed.forEach(point -> seeds.add(point.seed));
      kill(pair.get(victim), points);
      points.forEach(point -> point.assertSurvived(pair.other(victim), !missed.contains(point)));
      System.out.printf("SIGKILL of %s at %d points%n", victim, points.size() - missed.size());
    }
  }

  @Test
  @Order(6)
  void sigtermLetsAToolFinishAndHandsTheTurnOver() {
    Hold hold = errands.hold(thread, Moment.IN_UNREPEATABLE_TOOL, 1);
    startJob("a").close();
    PleatServer leaving = pair.get(hold.awaitReached());
    try (ThreadClient client =
        ThreadClient.open(pair.other(hold.awaitReached()), "errands", thread)) {
      leaving.process().destroy();
      await().atMost(PATIENCE).until(() -> leaving.log().contains("Handing over"));
      assertThatThrownBy(() -> leaving.get("/q/health/ready"))
          .isInstanceOf(UncheckedIOException.class);
      hold.release();
      leaving.exitCode();

      assertThat(client.approve(client.run()).outcome()).isEqualTo("success");
      assertThat(client.all().toolUses()).hasSize(4).noneMatch(Frames.ToolUse::failed);
      assertThat(errands.calls(thread, "charge")).hasSize(1);
    }
  }

  @Test
  @Order(7)
  void aCallersThreadCarriesOnAcrossBothReplicasAndASigkillInMidReply() {
    Script model =
        new Script()
            .then(Script.call("read", "{}"))
            .then("One.")
            .thenStream(prompt -> Script.stalling("Tw"))
            .then("Two.")
            .then("Three.");
    Stream.of("a", "b").forEach(name -> errands.model(name).answerWith(model));
    ChatCaller caller = new ChatCaller(ModelServer.OTHER_MODEL).add("user", thread);
    caller.ask(pair.get("a"));
    String first = caller.thread();
    caller.results("Read.").ask(pair.get("b"));
    await().until(() -> pair.get("b").get("/q/metrics").body().contains("pleat_runs_active 0"));

    ChatCaller cutOff = caller.add("user", "More.").copy();
    CompletableFuture<?> lost =
        CompletableFuture.runAsync(
            () -> cutOff.post(pair.get("a")), job -> new Thread(job).start());
    await().until(() -> model.prompts().size() == 3);
    pair.get("a").kill();

    assertThat(lost).failsWithin(PATIENCE);
    assertThat(caller.ask(pair.get("b"))).isEqualTo("Two.");
    assertThat(caller.add("user", "Last.").ask(pair.get("b"))).isEqualTo("Three.");
    assertThat(caller.thread()).isEqualTo(first);
    assertThat(model.last().messages())
        .extracting(Message::text)
        .containsExactly(thread, "", "Read.", "One.", "More.", "Two.", "Last.");
  }

  private ThreadClient startJob(String replica) {
    ThreadClient client = ThreadClient.open(pair.get(replica), "errands", thread);
    client.post(Errands.request(thread, Errands.JOB));
    client.until("accepted");
    return client;
  }

  private static void kill(PleatServer victim, List<KillPoint> points) {
    for (int left = 60; left > 0; left--) {
      for (KillPoint point : points) {
        if (point.headStartMillis == left) {
          point.hold.release();
        }
      }
      LockSupport.parkNanos(1_000_000);
    }
    victim.kill();
    points.forEach(point -> point.hold.release());
  }

  /** Text and arguments come in other pieces, with other cursors, to a client that is late. */
  private static List<JsonNode> allButText(List<JsonNode> frames) {
    return frames.stream()
        .filter(
            frame ->
                !frame
                    .path("type")
                    .asText()
                    .matches("accepted|TEXT_MESSAGE_CONTENT|TOOL_CALL_(START|ARGS|END)"))
        .toList();
  }

  private static void signal(String name, PleatServer server) throws Exception {
    String command = "kill -" + name + " " + server.process().pid();
    assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
  }
}
