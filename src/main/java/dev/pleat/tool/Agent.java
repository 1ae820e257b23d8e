package dev.pleat.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.rule.Rule;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An agent, as its file defines it.
 *
 * @param phases at least one. A file with no phases has a single one, named {@link #ONLY_PHASE}.
 * @param tools every tool that a phase or {@code extras} names, by its name in the prompt
 * @param extras tools offered in every phase: keys of {@code tools}, or {@link #DELEGATE}. The
 *     engine adds its own to these.
 * @param resources where pointers are read, if any of the tools return them
 * @param models the names of the models to try, in order; empty for the default model
 * @param output the JSON Schema that its answers must match, if any
 */
public record Agent(
    String id,
    String description,
    String instructions,
    String start,
    List<Phase> phases,
    Map<String, Tool> tools,
    List<String> extras,
    List<Briefing> briefings,
    Optional<Resources> resources,
    Policy policy,
    List<String> models,
    List<Rule> rules,
    Audience audience,
    @Nullable JsonNode output) {

  public static final String ONLY_PHASE = "chat";
  public static final String DELEGATE = "delegate";

  /** The agent of threads whose callers keep their own loop. No file can have this id. */
  public static final String RELAY = "@gateway";

  /** The names of the engine's own tools, which no other tool may take. */
  public static final Set<String> RESERVED =
      Set.of("phase_handoff", "resource", "query_result", "recall", "pin_constraint", DELEGATE);

  /** An agent that uses the default model, and has no rules. */
  public Agent(
      String id,
      String description,
      String instructions,
      String start,
      List<Phase> phases,
      Map<String, Tool> tools,
      List<String> extras,
      List<Briefing> briefings,
      Optional<Resources> resources,
      Policy policy) {
    this(
        id,
        description,
        instructions,
        start,
        phases,
        tools,
        extras,
        briefings,
        resources,
        policy,
        List.of(),
        List.of(),
        Audience.EVERYONE,
        null);
  }

  public Optional<Phase> phase(String name) {
    return phases.stream().filter(phase -> phase.name().equals(name)).findFirst();
  }

  /** The phase of this name; the first one, if there is none or the agent's file has lost it. */
  public Phase phaseOrStart(String name) {
    return phase(name).or(() -> phase(start)).orElseThrow();
  }

  /**
   * Where a turn starts after one that ended in this phase. Gates shut between turns, so a phase
   * that has any gives way to an open one that can pass them.
   */
  public Phase phaseAfter(String last) {
    Phase ended = phaseOrStart(last);
    if (ended.requires().isEmpty() || ended.name().equals(start)) {
      return ended;
    }
    return phases.stream()
        .filter(
            phase ->
                phase.requires().isEmpty()
                    && !Collections.disjoint(phase.tools(), ended.requires()))
        .findFirst()
        .orElseGet(() -> phaseOrStart(start));
  }

  /** The first phase that lists a tool. */
  public Optional<Phase> phaseWith(String tool) {
    return phases.stream().filter(phase -> phase.tools().contains(tool)).findFirst();
  }

  /** The keys of {@link #tools} that a phase can call. */
  public List<String> toolsIn(Phase phase) {
    return Stream.concat(extras.stream(), phase.tools().stream())
        .filter(tools::containsKey)
        .distinct()
        .toList();
  }

  /** The same agent, with these phases. */
  public Agent withPhases(List<Phase> others) {
    return with(others, tools, rules);
  }

  /** The same agent, with these rules after its own. */
  public Agent withRules(List<Rule> more) {
    return with(phases, tools, Stream.concat(rules.stream(), more.stream()).toList());
  }

  private Agent with(List<Phase> phases, Map<String, Tool> tools, List<Rule> rules) {
    return new Agent(
        id,
        description,
        instructions,
        start,
        phases,
        tools,
        extras,
        briefings,
        resources,
        policy,
        models,
        rules,
        audience,
        output);
  }

  /** Whether this is one of its tools, and one that must not run twice for one call. */
  public boolean isUnrepeatable(String name) {
    Tool tool = tools.get(name);
    return tool != null && !tool.traits().repeatable();
  }
}
