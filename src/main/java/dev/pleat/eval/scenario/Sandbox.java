package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One run's tools. They answer from the recording, and change nothing but this object. */
final class Sandbox {
  private static final String UNRECORDED =
      "This call is not in the recording, so it has no result. Check its arguments.";

  private final Scenario scenario;
  private final Set<Scenario.Call> used = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, List<JsonNode>> state = new HashMap<>();
  private final Map<String, Resources.Resource> resources = new HashMap<>();
  private int turn;
  private int unrecorded;

  Sandbox(Scenario scenario) {
    this.scenario = scenario;
  }

  private record Replayed(ToolSpec spec, Traits traits, Function<JsonNode, Outcome> body)
      implements Tool {
    @Override
    public Uni<Outcome> run(Invocation call) {
      return Uni.createFrom().item(() -> body.apply(call.arguments()));
    }
  }

  /** The scenario's agent, with tools and resources that answer from here. */
  Agent agent() {
    Definition definition = scenario.agent();
    List<Phase> phases = definition.stages();
    return new Agent(
        definition.id(),
        "",
        definition.instructions(),
        requireNonNullElse(definition.start(), phases.get(0).name()),
        phases,
        tools(),
        List.of(),
        List.of(),
        resources(),
        definition.policy());
  }

  private Map<String, Tool> tools() {
    Map<String, Tool> tools = new LinkedHashMap<>();
    scenario
        .agent()
        .tools()
        .forEach(
            (name, tool) ->
                tools.put(
                    name,
                    new Replayed(
                        new ToolSpec(name, tool.description(), tool.parameters()),
                        tool.traits(),
                        arguments -> call(name, tool, arguments))));
    return tools;
  }

  /** A resource reads as the latest result that pointed to it. */
  private Optional<Resources> resources() {
    return scenario.calls().allMatch(call -> call.pointers().isEmpty())
        ? Optional.empty()
        : Optional.of(id -> Uni.createFrom().item(() -> resource(id)));
  }

  /** Moves on to the turn with this index. */
  synchronized void enter(int index) {
    turn = index;
  }

  synchronized Map<String, List<JsonNode>> state() {
    return Map.copyOf(state);
  }

  synchronized int unrecorded() {
    return unrecorded;
  }

  private synchronized Optional<Resources.Resource> resource(String id) {
    return Optional.ofNullable(resources.get(id));
  }

  private synchronized Outcome call(String name, Definition.Described tool, JsonNode arguments) {
    Optional<Scenario.Call> found =
        recorded(
            call -> call.tool().equals(name) && same(call.arguments(), arguments, tool.match()));
    if (found.isEmpty() && !tool.sandbox()) {
      unrecorded++;
      return Outcome.failure(UNRECORDED);
    }
    found.ifPresent(used::add);
    Outcome outcome =
        found
            .map(call -> new Outcome(call.text(), call.failed(), call.pointers(), null))
            .orElseGet(() -> Outcome.json(Map.of("saved", arguments)));
    for (Pointer pointer : outcome.pointers()) {
      resources.put(
          pointer.id(),
          new Resources.Resource(
              pointer, Json.parse(outcome.text()).orElse(TextNode.valueOf(outcome.text()))));
    }
    if (tool.writes() && !outcome.failed()) {
      List<JsonNode> rows = state.computeIfAbsent(name, any -> new ArrayList<>());
      rows.removeIf(
          row -> !tool.upsert().isEmpty() && same(row, arguments, Optional.of(tool.upsert())));
      rows.add(arguments);
    }
    return outcome;
  }

  /**
   * Finds a recorded call. It prefers one of this turn that has not been used yet, then the latest
   * one up to this turn, and then the first one of a later turn.
   */
  private Optional<Scenario.Call> recorded(Predicate<Scenario.Call> wanted) {
    List<Scenario.Turn> turns = scenario.turns();
    Stream<Scenario.Call> soFar =
        turns.subList(0, turn + 1).stream().flatMap(each -> each.calls().stream());
    return turns.get(turn).calls().stream()
        .filter(wanted.and(call -> !used.contains(call)))
        .findFirst()
        .or(() -> soFar.filter(wanted).reduce((earlier, later) -> later))
        .or(() -> scenario.calls().filter(wanted).findFirst());
  }

  private static boolean same(JsonNode one, JsonNode other, Optional<List<String>> names) {
    return names
        .map(List::stream)
        .orElseGet(
            () ->
                Stream.concat(one.propertyStream(), other.propertyStream()).map(Map.Entry::getKey))
        .allMatch(name -> same(one.path(name), other.path(name)));
  }

  private static boolean same(JsonNode one, JsonNode other) {
    boolean absent =
        Stream.of(one, other).allMatch(value -> value.isNull() || value.isMissingNode());
    return absent || one.equals(other) || (Shape.fits(one, other) && Shape.fits(other, one));
  }
}
