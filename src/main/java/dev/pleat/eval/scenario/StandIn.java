package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stands in for a model by retracing a scenario. It keeps no state: the prompt tells it where it
 * is, and it writes an id or a figure from earlier in the thread only if the prompt still holds it.
 * It reads a long prompt as well as a short one, so it shows what a strategy keeps, and nothing of
 * how a language model would do.
 */
final class StandIn implements Model {
  static final String NAME = "stand-in";

  private static final Pattern OWN_ID = Pattern.compile("t(\\d+)s(\\d+)([A-Z]+)\\d+");
  private static final Pattern PHASE = Pattern.compile("# Current phase: (\\S+)");
  private static final String HANDOFF = "phase_handoff";

  /** What it tries at a step, in this order. The name goes into the id of each call. */
  private enum Move {
    RECALL,
    REREAD,
    CALL
  }

  private final Scenario scenario;

  StandIn(Scenario scenario) {
    this.scenario = scenario;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Multi<Chunk> stream(Prompt prompt) {
    Reply reply =
        prompt.purpose() == Prompt.Purpose.SUMMARY
            ? Reply.of(Extract.of(prompt), List.of())
            : next(prompt);
    return reply.text().isEmpty()
        ? Multi.createFrom().item(reply)
        : Multi.createFrom().items(new Chunk.Text(reply.text()), reply);
  }

  private Reply next(Prompt prompt) {
    int turn = turnOf(prompt);
    Set<String> offered = prompt.tools().stream().map(ToolSpec::name).collect(toSet());
    List<List<Scenario.Call>> steps =
        steps(scenario.turns().get(turn), offered.contains("pin_constraint"));
    Optional<Matcher> last = lastCall(prompt, turn);
    Optional<Move> tried =
        last.map(id -> Move.valueOf(id.group(3))).filter(move -> move != Move.CALL);
    int step =
        last.map(id -> Integer.parseInt(id.group(2)) + (tried.isEmpty() ? 1 : 0))
            .orElseGet(() -> afterFold(prompt, steps));
    String id = "t" + turn + "s" + step;

    String answer =
        requireNonNullElse(
            scenario.turns().get(turn).answer(), "The recording has no answer here.");
    List<Scenario.Call> due = step < steps.size() ? steps.get(step) : List.of();
    String wanted =
        due.isEmpty()
            ? answer
            : due.stream().map(call -> call.arguments().toString()).collect(joining());
    Map<String, Optional<Scenario.Call>> sources =
        sources(turn, steps.subList(0, Math.min(step, steps.size())));
    List<String> missing =
        Facts.in(wanted).filter(sources::containsKey).filter(fact -> !holds(prompt, fact)).toList();
    if (missing.isEmpty()) {
      return due.isEmpty() ? Reply.of(answer, List.of()) : calling(id, Move.CALL, due);
    }
    if (tried.isEmpty() && offered.contains("recall")) {
      String query = Json.object().put("query", cue(scenario.turns().get(turn).user())).toString();
      return Reply.of("", List.of(new ToolCall(id + Move.RECALL + 0, "recall", query)));
    }
    List<Scenario.Call> again =
        missing.stream()
            .flatMap(fact -> requireNonNull(sources.get(fact)).stream())
            .filter(
                call ->
                    offered.contains(call.tool())
                        && !requireNonNull(scenario.agent().tools().get(call.tool())).writes())
            .distinct()
            .toList();
    return again.isEmpty() || tried.equals(Optional.of(Move.REREAD))
        ? Reply.of("Something that I need is no longer in my context.", List.of())
        : calling(id, Move.REREAD, again);
  }

  /**
   * Finds the current turn by the latest user message. Earlier messages decide between equal ones.
   */
  private int turnOf(Prompt prompt) {
    List<String> said =
        prompt.messages().stream()
            .filter(Message.User.class::isInstance)
            .map(Message::text)
            .toList();
    return IntStream.range(0, scenario.turns().size())
        .boxed()
        .max(
            Comparator.comparingInt((Integer turn) -> agreement(said, turn))
                .thenComparing(Comparator.reverseOrder()))
        .orElseThrow();
  }

  /** How many of the latest messages are this turn's and those before it. */
  private int agreement(List<String> said, int turn) {
    int count = 0;
    while (count <= turn && count < said.size()) {
      String recorded = scenario.turns().get(turn - count).user();
      String shown = said.get(said.size() - 1 - count);
      boolean cut =
          recorded.length() > 200
              && shown.contains("cut here")
              && shown.startsWith(recorded.substring(0, 200));
      if (!cut && !shown.equals(recorded) && !shown.startsWith(recorded + "\n\n")) {
        break;
      }
      count++;
    }
    return count;
  }

  /** A turn's batches of calls. Without Pleat's built-in tools, it skips the calls of those. */
  private List<List<Scenario.Call>> steps(Scenario.Turn turn, boolean builtins) {
    List<List<Scenario.Call>> steps = new ArrayList<>();
    for (Scenario.Call call : turn.calls()) {
      if (steps.isEmpty() || !call.parallel()) {
        steps.add(new ArrayList<>());
      }
      if (builtins || scenario.agent().tools().containsKey(call.tool())) {
        steps.get(steps.size() - 1).add(call);
      }
    }
    steps.removeIf(List::isEmpty);
    return steps;
  }

  private static Optional<Matcher> lastCall(Prompt prompt, int turn) {
    return prompt.messages().get(prompt.messages().size() - 1) instanceof Message.ToolResult result
        ? Optional.of(OWN_ID.matcher(result.callId()))
            .filter(id -> id.matches() && Integer.parseInt(id.group(1)) == turn)
        : Optional.empty();
  }

  /**
   * Finds the step after a fold has removed the calls, by counting the handoffs in the mission log.
   */
  private static int afterFold(Prompt prompt, List<List<Scenario.Call>> steps) {
    String phase =
        PHASE
            .matcher(prompt.system())
            .results()
            .map(match -> match.group(1))
            .findFirst()
            .orElse("");
    String[] byTurn = prompt.system().split("\n- (Answered|Left unfinished) request \\d+:", -1);
    long entered =
        byTurn[byTurn.length - 1]
            .lines()
            .filter(line -> line.endsWith("; moved to " + phase))
            .count();
    Predicate<Scenario.Call> enters =
        call ->
            call.tool().equals(HANDOFF)
                && !call.failed()
                && call.arguments().path("next_phase").asText().equals(phase);
    return IntStream.range(0, steps.size())
            .filter(step -> steps.get(step).stream().anyMatch(enters))
            .limit(entered)
            .max()
            .orElse(-1)
        + 1;
  }

  /** Each fact that the thread has been given so far, with the latest call that gave it, if any. */
  private Map<String, Optional<Scenario.Call>> sources(int turn, List<List<Scenario.Call>> done) {
    Map<String, Optional<Scenario.Call>> sources = new HashMap<>();
    for (int index = 0; index <= turn; index++) {
      Scenario.Turn each = scenario.turns().get(index);
      Facts.in(each.user()).forEach(fact -> sources.putIfAbsent(fact, Optional.empty()));
      Stream<Scenario.Call> calls =
          index < turn ? each.calls().stream() : done.stream().flatMap(List::stream);
      calls
          .filter(call -> scenario.agent().tools().containsKey(call.tool()))
          .forEach(
              call ->
                  Facts.in(
                          call.result().isTextual()
                              ? call.result().asText()
                              : call.result().toString())
                      .forEach(fact -> sources.put(fact, Optional.of(call))));
    }
    return sources;
  }

  private static boolean holds(Prompt prompt, String fact) {
    Stream<String> arguments =
        prompt.messages().stream()
            .flatMap(
                message ->
                    message instanceof Message.Assistant reply
                        ? reply.calls().stream()
                        : Stream.empty())
            .map(ToolCall::arguments);
    return Stream.concat(Trace.texts(prompt), arguments).anyMatch(text -> text.contains(fact));
  }

  /**
   * The query for recall: the request's ids, or else its words. It never holds the missing fact.
   */
  private static String cue(String request) {
    String ids = Facts.in(request).collect(joining(" "));
    return ids.isEmpty() ? request : ids;
  }

  private static Reply calling(String id, Move move, List<Scenario.Call> calls) {
    return Reply.of(
        "",
        IntStream.range(0, calls.size())
            .mapToObj(
                i ->
                    new ToolCall(
                        id + move + i, calls.get(i).tool(), calls.get(i).arguments().toString()))
            .toList());
  }
}
