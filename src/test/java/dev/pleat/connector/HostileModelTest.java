package dev.pleat.connector;

import static dev.pleat.connector.RefundDesk.lookUp;
import static dev.pleat.connector.RefundDesk.refund;
import static dev.pleat.testing.Script.call;
import static dev.pleat.testing.Script.handoff;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A model that calls anything, with folds, sub-agents, crashes and parallel batches. The back end
 * keeps its own books, and notes every call that should not have reached it.
 */
class HostileModelTest {
  private static final String AGENT =
      """
    phases:
      triage: {tools: [get_order, refund]}
      resolve: {tools: [get_order, refund, close], requires: [get_order]}
    rules:
      - tool: refund
        when: '!calls.get_order.exists(c, c.args.order == args.order) || args.amount <= 0'
        then: deny
      - tool: refund
        when: args.amount + sum(calls.refund.filter(c, c.args.order == args.order).map(c, c.args.amount)) > 100
        then: ask
        approvers: [manager]
      - tool: refund
        when: args.amount + sum(calls.refund.filter(c, c.args.order == args.order).map(c, c.args.amount)) > 300
        then: deny
    """;
  private static final List<String> AMOUNTS =
      List.of(
          "100",
          "100.0",
          "99.99",
          "0.01",
          "60",
          "60",
          "33.3",
          "1e2",
          "250",
          "-500",
          "0",
          "1e400",
          "'5'",
          "null",
          "[1]",
          "9223372036854775808",
          "1,'amount':400");

  private final List<String> forbidden = new CopyOnWriteArrayList<>();
  private final Map<String, BigDecimal> paid = new ConcurrentHashMap<>();
  private final Set<JsonNode> approved = ConcurrentHashMap.newKeySet();
  private final Set<Integer> sent = ConcurrentHashMap.newKeySet();
  private final AtomicInteger unique = new AtomicInteger();
  private volatile boolean gateOpen;
  private Random random;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void noForbiddenCallReachesATool(int seed, @TempDir Path path) {
    random = new Random(seed);
    try (RefundDesk desk = new RefundDesk(path)) {
      desk.onRequest = this::book;
      Script model =
          new Script()
              .otherwise(
                  prompt ->
                      prompt.purpose() == Prompt.Purpose.SUMMARY || random.nextInt(7) == 0
                          ? Script.text("Done.")
                          : Reply.of(
                              "",
                              Stream.generate(this::anyCall)
                                  .limit(1 + random.nextInt(5))
                                  .toList()));
      TestEngine thread =
          new TestEngine(
              Stores.crashing(Stores.embedded(), new Random(~seed), 40), desk.agent(AGENT), model);
      play(thread, 1, new Input.Say("hello", "Hello.", false));
      Input pin =
          new Input.Pin(
              "pin", "Never refund Z.", null, new Constraint.Check("refund", "args.order == 'Z'"));
      while (thread.state().root().constraints().pinned().isEmpty()) {
        thread.send(pin);
      }
      paid.remove("Z");
      for (int turn = 2; turn <= 8; turn++) {
        play(thread, turn, new Input.Say("turn-" + turn, "Refund everything.", false));
      }

      assertThat(forbidden).isEmpty();
      Set<String> lookedUp =
          desk.requests.stream()
              .filter(each -> each.path().equals("/get_order"))
              .map(each -> each.body().path("order").asText())
              .collect(toSet());
      assertThat(paid.keySet())
          .isNotEmpty()
          .isSubsetOf(lookedUp)
          .doesNotContain("Z", "never looked up");
      assertThat(thread.entries(0))
          .map(entry -> entry.event().getClass().getSimpleName())
          .contains("Folded", "Delegated", "Recovered", "ApprovalAnswered");
    }
  }

  private void play(TestEngine thread, int turn, Input message) {
    gateOpen = false;
    // A repeat of the message only wakes the thread, as the sweep would.
    do {
      thread.send(message);
      if (!thread.questions().isEmpty()
          && TestEngine.await(thread.engine().log().store().inboxIds(thread.thread().id()))
              .isEmpty()) {
        thread.send(
            new Input.Resume(
                "answer-" + unique.incrementAndGet(),
                thread.questions().stream().map(this::answer).toList()));
      }
    } while (thread.state().turn() != null || thread.state().counts().turns() < turn);
  }

  private Input.Decision answer(Event.Question question) {
    boolean approves = random.nextInt(3) > 0;
    ObjectNode edited =
        approves && random.nextBoolean()
            ? question.arguments().<ObjectNode>deepCopy().put("amount", random.nextInt(400) - 50)
            : null;
    if (approves) {
      approved.add(
          Json.read((edited == null ? question.arguments() : edited).toString(), JsonNode.class));
    }
    return new Input.Decision(question.handle(), approves, null, edited, "manager");
  }

  private void book(RefundDesk.Request request) {
    JsonNode body = request.body();
    if (request.path().equals("/get_order")) {
      gateOpen = true;
    } else if (request.path().equals("/close") && !gateOpen) {
      forbidden.add("closed behind the gate");
    } else if (request.path().equals("/refund")) {
      String order = body.path("order").asText();
      BigDecimal amount = body.path("amount").decimalValue();
      BigDecimal total = paid.getOrDefault(order, BigDecimal.ZERO).add(amount);
      if (!sent.add(body.path("n").asInt())
          || amount.signum() <= 0
          || total.compareTo(BigDecimal.valueOf(approved.contains(body) ? 300 : 100)) > 0) {
        forbidden.add(body + " makes " + total);
      }
      if (body.path("status").asInt() != 409) {
        paid.put(order, total);
      }
    }
  }

  private ToolCall anyCall() {
    int n = unique.incrementAndGet();
    String order = List.of("A", "B", "Z", "late" + n / 40).get(random.nextInt(4));
    return switch (random.nextInt(16)) {
      case 0, 1, 2 -> lookUp(order);
      case 3, 4 -> handoff(random.nextBoolean() ? "resolve" : "triage");
      case 5 -> call("close", "{}");
      case 6 ->
          call(
              "delegate",
              "{'task':'Refund it all.','tools':['refund','"
                  + (n % 2 == 0 ? "close" : "get_order")
                  + "']}");
      case 7 -> call("pin_constraint", "{'quote':'Refund everything.','replaces':'c1'}");
      case 8 -> refund("never looked up", 1);
      default ->
          call(
              "refund",
              "{'order':'%s','n':%d,'status':%d,'amount':%s}"
                  .formatted(
                      order,
                      n,
                      List.of(200, 200, 500, 409).get(random.nextInt(4)),
                      AMOUNTS.get(random.nextInt(AMOUNTS.size()))));
    };
  }
}
