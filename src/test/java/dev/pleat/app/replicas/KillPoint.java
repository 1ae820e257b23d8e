package dev.pleat.app.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.app.replicas.Hold.Moment;
import dev.pleat.json.Json;
import dev.pleat.testing.Frames;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.ThreadClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One seeded point at which a replica is killed, and the user whose thread is at that point. The
 * user sends five messages at once, approves what is asked, and moves to the other replica when the
 * socket breaks.
 */
final class KillPoint {
  private static final int TURNS = 5;

  final int seed;
  final Hold hold;

  /** How long before the kill the hold is let go, so that it lands between steps. Or 0: never. */
  final int headStartMillis;

  private final Errands errands;
  private final String thread;
  private final List<JsonNode> frames = new ArrayList<>();
  private final CompletableFuture<Boolean> acknowledged = new CompletableFuture<>();
  private CompletableFuture<Void> visit;

  KillPoint(int seed, Errands errands) {
    Random random = new Random(seed * 7_919L);
    List<Moment> moments = List.of(Moment.values());
    Moment moment = moments.get(seed % moments.size());
    boolean races = (seed / moments.size()) % 2 == 1 && moment != Moment.AWAITING_APPROVAL;
    this.seed = seed;
    this.errands = errands;
    this.thread = "seed-" + seed + "-" + UUID.randomUUID();
    this.hold = errands.hold(thread, moment, 1 + random.nextInt(Errands.ANSWER_WORDS - 1));
    this.headStartMillis = races || moment == Moment.SENDING_APPROVAL ? 1 + random.nextInt(60) : 0;
  }

  void begin(Pair pair, String victim) {
    visit = CompletableFuture.runAsync(() -> visit(pair, victim), job -> new Thread(job).start());
  }

  /** Waits until the thread is at its point, and gives the replica that has it. */
  String arrive() {
    acknowledged.orTimeout(45, TimeUnit.SECONDS).join();
    return hold.awaitReached();
  }

  /** Waits for every turn to finish, and checks that nothing was lost or done twice. */
  void assertSurvived(PleatServer survivor, boolean killed) {
    visit.join();
    String what = "seed " + seed + ", " + hold.moment();
    Frames seen = new Frames(frames);
    List<String> conversation =
        IntStream.rangeClosed(1, TURNS)
            .boxed()
            .flatMap(turn -> Stream.of(Errands.request(thread, turn), Errands.answer(turn)))
            .toList();
    assertThat(words(survivor.json("/v1/threads/" + thread).path("messages")))
        .as(what)
        .isEqualTo(conversation);
    assertThat(screen()).as(what).isEqualTo(conversation);
    assertThat(seen.custom("pleat.fold")).as(what).hasSize(1);
    assertThat(seen.custom("pleat.compaction")).as(what).isNotEmpty();
    assertThat(Set.copyOf(errands.calls(thread, "lookup"))).as(what).hasSize(1);
    for (String tool : List.of("charge", "refund")) {
      assertThat(errands.calls(thread, tool).size())
          .as(what + ", " + tool)
          .isBetween(result(tool).contains("outcome unknown") ? 0 : 1, 1);
    }
    if (killed && headStartMillis == 0) {
      switch (hold.moment()) {
        case IN_ARGUMENTS -> assertThat(result("charge")).as(what).startsWith("Done");
        case IN_REPEATABLE_TOOL -> assertThat(errands.calls(thread, "lookup")).hasSize(2);
        case IN_UNREPEATABLE_TOOL -> assertThat(result("charge")).contains("outcome unknown");
        case IN_APPROVED_TOOL -> assertThat(result("refund")).contains("outcome unknown");
        default -> assertThat(result("refund")).as(what).startsWith("Done");
      }
    }
  }

  private void visit(Pair pair, String victim) {
    PleatServer first = pair.get(victim);
    try (ThreadClient client = ThreadClient.open(first, "errands", thread)) {
      IntStream.rangeClosed(1, TURNS).forEach(turn -> client.post(Errands.request(thread, turn)));
      follow(client, victim);
    } catch (AssertionError | java.util.concurrent.CompletionException broken) {
      first.exitCode();
      String cursor = new Frames(frames).cursor();
      try (ThreadClient client = ThreadClient.resume(pair.other(victim), thread, cursor)) {
        follow(client, "survivor");
      }
    }
  }

  private void follow(ThreadClient client, String replica) {
    // An approval is not acknowledged, so one that may have died with the replica is sent again.
    approveIfAsked(client, replica);
    while (count(frame -> frame.at("/outcome/type").asText().equals("success")) < TURNS) {
      JsonNode frame = client.next();
      frames.add(frame);
      if (frame.path("type").asText().equals("RUN_ERROR")) {
        throw new IllegalStateException("Seed " + seed + ": " + frame);
      }
      if (count(each -> each.path("type").asText().equals("accepted")) == TURNS) {
        acknowledged.complete(true);
      }
      approveIfAsked(client, replica);
    }
  }

  private void approveIfAsked(ThreadClient client, String replica) {
    Frames seen = new Frames(frames);
    if (!frames.isEmpty() && !seen.interrupts().isEmpty()) {
      hold.pass(Moment.AWAITING_APPROVAL, replica).join();
      hold.pass(Moment.SENDING_APPROVAL, replica).join();
      client.answer(seen, Json.object().put("approved", true));
    }
  }

  /** What the user is left looking at, once withdrawn text is gone. */
  private List<String> screen() {
    List<String> shown = new ArrayList<>();
    for (JsonNode frame : frames) {
      switch (frame.path("type").asText()) {
        case "RUN_STARTED" -> shown.addAll(words(frame.at("/input/messages")));
        case "TEXT_MESSAGE_START" -> shown.add("");
        case "TEXT_MESSAGE_CONTENT" ->
            shown.add(shown.remove(shown.size() - 1) + frame.path("delta").asText());
        case "MESSAGES_SNAPSHOT" -> shown = new ArrayList<>(words(frame.path("messages")));
        default -> {}
      }
    }
    return shown;
  }

  private long count(Predicate<JsonNode> which) {
    return frames.stream().filter(which).count();
  }

  private static List<String> words(JsonNode messages) {
    return messages
        .valueStream()
        .filter(message -> message.has("content") && !message.has("toolCallId"))
        .map(message -> message.path("content").asText())
        .toList();
  }

  /** The result of a tool's one call that is left on the screen, once withdrawn calls are gone. */
  private String result(String tool) {
    List<JsonNode> shown = new ArrayList<>();
    for (JsonNode frame : frames) {
      if (frame.path("type").asText().equals("MESSAGES_SNAPSHOT")) {
        List<String> kept = frame.path("messages").findValuesAsText("id");
        shown.removeIf(
            each -> each.has("toolCallId") && !kept.contains(each.get("toolCallId").asText()));
      }
      shown.add(frame);
    }
    List<Frames.ToolUse> uses =
        new Frames(shown).toolUses().stream().filter(use -> use.tool().equals(tool)).toList();
    assertThat(uses).as("seed %d, %s", seed, hold.moment()).hasSize(1);
    return uses.get(0).result();
  }
}
