package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Traits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scenario's agent: its instructions, phases and tool schemas, without addresses or keys. */
record Definition(
    String id,
    String instructions,
    @Nullable String start,
    Map<String, Stage> phases,
    Map<String, Described> tools,
    @Nullable Budget budget,
    Policy.@Nullable History history,
    @Nullable Integer maxSteps) {

  /** A phase. */
  record Stage(
      @Nullable String purpose,
      @Nullable String instructions,
      List<String> tools,
      List<String> requires) {}

  /**
   * A tool.
   *
   * @param match the arguments by which a call is found in the recording; all of them if not given
   * @param sandbox whether a call that was never recorded succeeds too
   * @param upsert the arguments that name a row of the final state, which a later call updates
   */
  record Described(
      String description,
      JsonNode parameters,
      boolean repeatable,
      boolean approval,
      @JsonProperty("transient") boolean isTransient,
      boolean document,
      List<String> keep,
      Optional<List<String>> match,
      boolean sandbox,
      List<String> upsert) {
    Described {
      parameters =
          parameters == null || parameters.isNull()
              ? Json.object().put("type", "object")
              : parameters;
    }

    static Described of(ToolSpec spec, Traits traits) {
      return new Described(
          spec.description(),
          spec.parameters(),
          traits.repeatable(),
          traits.approval(),
          traits.isTransient(),
          traits.document(),
          traits.keep(),
          Optional.empty(),
          false,
          List.of());
    }

    Traits traits() {
      return new Traits(repeatable, approval, isTransient, document, keep, Traits.DEFAULT_TIMEOUT);
    }

    /** Whether its calls make up the final state. */
    boolean writes() {
      return !repeatable || !upsert.isEmpty();
    }

    Described replayedLike(Described other) {
      return new Described(
          description,
          parameters,
          repeatable,
          approval,
          isTransient,
          document,
          keep,
          other.match,
          other.sandbox,
          other.upsert);
    }
  }

  /** A sub-agent is not run again: its recorded answer is replayed, whatever the task. */
  private static Described delegation() {
    ObjectNode schema = Json.object().put("type", "object");
    schema.withObject("/properties/task").put("type", "string");
    return new Described(
        "Has a sub-agent do a task, and returns its answer.",
        schema,
        false,
        false,
        false,
        false,
        List.of(),
        Optional.of(List.of()),
        false,
        List.of());
  }

  static Definition of(Agent agent) {
    Map<String, Described> tools = new TreeMap<>();
    agent
        .tools()
        .forEach((name, tool) -> tools.put(name, Described.of(tool.spec(), tool.traits())));
    if (agent.extras().contains(Agent.DELEGATE)) {
      tools.put(Agent.DELEGATE, delegation());
    }
    Map<String, Stage> phases = new LinkedHashMap<>();
    for (Phase phase : agent.phases()) {
      List<String> offered =
          Stream.concat(agent.extras().stream(), phase.tools().stream()).distinct().toList();
      phases.put(
          phase.name(),
          new Stage(phase.purpose(), phase.instructions(), offered, phase.requires()));
    }
    Policy policy = agent.policy();
    return new Definition(
        agent.id(),
        agent.instructions(),
        agent.start(),
        phases,
        tools,
        policy.budget(),
        policy.history(),
        policy.maxSteps());
  }

  Definition replayedLike(Definition recorded) {
    Map<String, Described> merged = new LinkedHashMap<>(tools);
    merged.replaceAll((name, tool) -> tool.replayedLike(recorded.tools.getOrDefault(name, tool)));
    return new Definition(id, instructions, start, phases, merged, budget, history, maxSteps);
  }

  Policy policy() {
    Policy usual = Policy.DEFAULT;
    return new Policy(
        requireNonNullElse(budget, usual.budget()),
        requireNonNullElse(history, usual.history()),
        requireNonNullElse(maxSteps, usual.maxSteps()));
  }

  List<Phase> stages() {
    if (phases.isEmpty()) {
      return List.of(new Phase(Agent.ONLY_PHASE, "", "", List.copyOf(tools.keySet()), List.of()));
    }
    List<Phase> stages = new ArrayList<>();
    phases.forEach(
        (name, stage) ->
            stages.add(
                new Phase(
                    name,
                    requireNonNullElse(stage.purpose(), name),
                    requireNonNullElse(stage.instructions(), ""),
                    stage.tools(),
                    stage.requires())));
    return stages;
  }
}
