package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A thread made from a seed: folds, parallel calls, sub-agents, pins and lifts in mid-turn,
 * approvals, compactions, bad replies, a changed agent and crashes, all mixed. A crash is an append
 * that fails, before or after it has been made.
 */
final class GeneratedThread {
  private static final List<String> TOOLS =
      List.of("table", "prose", "document", "peek", "code", "charge", "refund");

  final long seed;
  final Budget budget;
  final Script model = new Script();
  final Map<Integer, String> requests = new HashMap<>();

  /** Each run of a tool: its name, its key, and what it returned. */
  final List<List<String>> runs = new CopyOnWriteArrayList<>();

  final List<Entry> entries = new ArrayList<>();
  final TestEngine engine;

  private final Random random;
  private final Random crashes;
  private final ThreadStore store = Stores.embedded();
  private final AtomicInteger unique = new AtomicInteger();
  private ThreadState state = ThreadState.EMPTY;
  private volatile String rule = "";
  private volatile TestEngine running;

  GeneratedThread(long seed) {
    this.seed = seed;
    this.random = new Random(seed);
    this.crashes = new Random(~seed);
    this.budget = budget(seed);
    model.otherwiseStream(
        prompt -> prompt.purpose() == Prompt.Purpose.SUMMARY ? summarise() : work());
    TestEngine current = engine("First edition.");
    for (int turn = 1; turn <= 16; turn++) {
      current = turn == 9 ? engine("Second edition.") : current;
      play(turn, current);
    }
    this.engine = current;
  }

  <T extends Event> List<T> events(Class<T> kind) {
    return entries.stream().map(Entry::event).filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Of each size, one whose regions all lend, one with some fixed, and one with all fixed. */
  private static Budget budget(long seed) {
    Budget lending = Budget.DEFAULT.scaledTo(List.of(32_000, 8_000, 12_000).get((int) (seed % 3)));
    Random random = new Random(seed * 7_919);
    int share = (int) (seed / 3 % 3);
    return lending.fixing(
        Stream.of(Budget.Region.values())
            .filter(region -> random.nextInt(2) < share)
            .collect(Collectors.toMap(region -> region, lending::of)),
        lending.reply());
  }

  /** While a tool runs, the user sometimes pins a rule or lifts one. */
  private void interject(int n) {
    Input input =
        n % 2 == 0
            ? new Input.Pin("pin-" + n, "Aside " + n + " must hold.", null)
            : new Input.Lift("lift-" + n, "c" + (1 + n % 5));
    TestEngine.await(
        running
            .engine()
            .send(running.thread(), input)
            .onFailure(Refusal.class)
            .recoverWithItem(false));
  }

  private void play(int turn, TestEngine current) {
    rule = "Rule " + turn + " must hold.";
    boolean pin = random.nextInt(6) == 0;
    requests.put(turn, "Request " + turn + ". " + rule + (pin ? "" : " " + text()));
    Input message = new Input.Say("turn-" + turn, requests.get(turn), pin);
    send(message, current);
    while (state.turn() != null || state.counts().turns() < turn) {
      // A repeat of the message only wakes the thread, as the sweep would.
      send(message, current);
      boolean asked = state.turn() != null && !state.turn().batch().questions().isEmpty();
      if (asked && TestEngine.await(store.inbox("t")).isEmpty()) {
        send(
            random.nextInt(5) == 0
                ? new Input.Cancel("cancel-" + unique.incrementAndGet())
                : current.decision(random.nextBoolean(), "Because."),
            current);
      }
    }
  }

  /** Waits for the thread to rest, and reads only the entries that are new. */
  private void send(Input input, TestEngine current) {
    current.post(input);
    current.rest();
    for (Entry entry : current.entries(state.position())) {
      entries.add(entry);
      state = state.after(entry);
    }
  }

  private TestEngine engine(String instructions) {
    TestAgent agent =
        new TestAgent()
            .instructions(instructions)
            .delegating()
            .briefing("Brand", () -> Samples.words(seed, 900));
    agent.tool(
        "table",
        call ->
            ran(
                "table",
                call,
                mark ->
                    Samples.table(mark.hashCode(), 1 + Math.floorMod(mark.hashCode() * 31, 400))
                        .put("mark", mark)
                        .toString()));
    agent.tool(
        "prose",
        call ->
            ran(
                "prose",
                call,
                mark ->
                    mark
                        + " "
                        + "日本語のテキスト🎁<|endoftext|>"
                            .repeat(Math.floorMod(mark.hashCode() * 31, 200))));
    agent.tool(
        "document",
        Traits.READS.asDocument(),
        call -> ran("document", call, mark -> mark + " " + Samples.words(1, 2_500)));
    agent.tool(
        "peek",
        Traits.READS.asTransient(),
        call -> ran("peek", call, mark -> mark + " " + Samples.words(2, 200)));
    agent.tool(
        "code",
        call ->
            ran(
                "code",
                call,
                mark ->
                    mark
                        + "\n"
                        + IntStream.range(0, 10 + Math.floorMod(mark.hashCode(), 60))
                            .mapToObj(n -> "line " + n + " " + Samples.words(n, 6))
                            .collect(joining("\n"))));
    agent.tool("charge", Traits.WRITES, call -> ran("charge", call, mark -> mark));
    agent.tool("refund", Traits.WRITES.withApproval(), call -> ran("refund", call, mark -> mark));
    agent.phase("a", TOOLS).phase("b", TOOLS.subList(0, 5)).phase("c", TOOLS, "charge");
    agent.policy(budget, seed % 4 == 0 ? Policy.History.TRIM : Policy.History.COMPACT, 12);
    running =
        new TestEngine(
            Stores.crashing(store, crashes, 25),
            agent.build(),
            model,
            model,
            TestEngine.LIMITS,
            "t");
    return running;
  }

  private Outcome ran(String tool, Invocation call, UnaryOperator<String> output) {
    if (call.arguments().path("n").asInt() % 11 == 0) {
      interject(call.arguments().path("n").asInt() / 11);
    }
    String text = output.apply("mark" + call.arguments().path("n") + "x");
    runs.add(List.of(tool, call.idempotencyKey(), text));
    return Outcome.text(text);
  }

  private String text() {
    return Samples.words(
        random.nextLong(), List.of(3, 3, 40, 40, 400, 900, 4_000).get(random.nextInt(7)));
  }

  private Multi<Chunk> work() {
    int choice = random.nextInt(40);
    if (choice < 2) {
      return Multi.createFrom().item(new Chunk.Text("Cut sho"));
    }
    if (choice == 2) {
      return Multi.createFrom().failure(new ModelFailure(ModelFailure.Kind.OVERFLOW, "Too long."));
    }
    if (choice < 13) {
      return Multi.createFrom().item(Script.text(text()));
    }
    int size = choice == 13 ? 24 : 1 + random.nextInt(4);
    List<ToolCall> calls = Stream.generate(this::toolCall).limit(size).toList();
    JsonNode opaque = random.nextInt(4) == 0 ? TextNode.valueOf(text()) : null;
    return Multi.createFrom()
        .item(new Reply(random.nextInt(4) == 0 ? text() : "", calls, opaque, false, null));
  }

  private ToolCall toolCall() {
    int n = unique.incrementAndGet();
    return switch (random.nextInt(22)) {
      case 0, 1 ->
          call(
              "phase_handoff",
              "{'next_phase':'"
                  + "abc".charAt(n % 3)
                  + "','artifacts':[{'key':'k"
                  + n % 5
                  + "','text':'"
                  + Samples.words(n, 20)
                  + "'}]}");
      case 2 -> call("pin_constraint", "{'quote':'" + rule + "'}");
      case 3 -> new ToolCall("same", "no such tool", "{oops");
      case 4 -> call("charge", "{'n':" + n + ",'note':'" + text() + "'}");
      case 5 -> call("delegate", "{'task':'Task " + n + ".','tools':['table','code']}");
      default -> call(TOOLS.get(random.nextInt(TOOLS.size())), "{'n':" + n + "}");
    };
  }

  private Multi<Chunk> summarise() {
    String list = Json.write(List.of(text(), text(), rule, "Request 1."));
    String sound =
        "{\"goal\":\"Request 1\",\"constraints\":%s,\"decisions\":%s,\"actions\":%s,\"open_questions\":[]}"
            .formatted(list, list, list);
    return random.nextInt(4) == 0
        ? Multi.createFrom().empty()
        : Multi.createFrom().item(Script.text(random.nextInt(4) == 0 ? "Sorry." : sound));
  }

  @Override
  public String toString() {
    return "seed " + seed;
  }
}
