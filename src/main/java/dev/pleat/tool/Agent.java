package dev.pleat.tool;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An agent, as its file defines it.
 *
 * @param phases at least one. A file with no phases has a single one, named {@link #ONLY_PHASE}.
 * @param tools every tool that a phase or {@code extras} names, by its name in the prompt
 * @param extras tools offered in every phase: keys of {@code tools}, or {@link #DELEGATE}. The
 *     engine adds its own to these.
 * @param resources where pointers are read, if any of the tools return them
 * @param models the names of the models to try, in order; empty for the default model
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
    List<String> models) {

  public static final String ONLY_PHASE = "chat";
  public static final String DELEGATE = "delegate";

  /** The names of the engine's own tools, which no other tool may take. */
  public static final Set<String> RESERVED =
      Set.of("phase_handoff", "resource", "query_result", "recall", "pin_constraint", DELEGATE);

  /** An agent that uses the default model. */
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
        List.of());
  }

  public Optional<Phase> phase(String name) {
    return phases.stream().filter(phase -> phase.name().equals(name)).findFirst();
  }

  /** The same agent, which needs approval for any of these tools that it has. */
  public Agent withApprovalFor(Set<String> names) {
    Map<String, Tool> guarded = new LinkedHashMap<>(tools);
    guarded.replaceAll(
        (name, tool) -> names.contains(name) ? tool.with(tool.traits().withApproval()) : tool);
    return with(phases, Collections.unmodifiableMap(guarded));
  }

  public Agent withPhases(List<Phase> others) {
    return with(others, tools);
  }

  private Agent with(List<Phase> phases, Map<String, Tool> tools) {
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
        models);
  }

  /** Whether this is one of its tools, and one that must not run twice for one call. */
  public boolean isUnrepeatable(String name) {
    Tool tool = tools.get(name);
    return tool != null && !tool.traits().repeatable();
  }
}
