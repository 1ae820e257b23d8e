package dev.pleat.api;

import dev.pleat.rule.Rule;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Tool;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How an agent is built, without its instructions or where its tools go. */
public record AgentDetail(
    String id,
    String description,
    String start,
    List<AgentModel> models,
    List<AgentPhase> phases,
    List<AgentTool> tools,
    List<AgentRule> rules) {

  /**
   * A model, in the order to try.
   *
   * @param name in the settings
   * @param model as its provider calls it
   */
  public record AgentModel(String name, String model) {}

  /**
   * A phase.
   *
   * @param models empty for those of the agent
   */
  public record AgentPhase(
      String name,
      String purpose,
      List<String> tools,
      List<String> requires,
      List<AgentModel> models) {}

  /** A tool of the agent's own. The engine's are not listed. */
  public record AgentTool(String name, String description, boolean repeatable, boolean approval) {}

  /**
   * A rule.
   *
   * @param when absent if it is about every call
   * @param then absent if a service decides
   */
  public record AgentRule(
      String source,
      List<String> tools,
      @Nullable String when,
      Verdict.@Nullable Effect then,
      List<String> approvers,
      String say) {}

  static AgentDetail of(Agent agent, UnaryOperator<String> modelName) {
    Function<List<String>, List<AgentModel>> named =
        names -> names.stream().map(name -> new AgentModel(name, modelName.apply(name))).toList();
    return new AgentDetail(
        agent.id(),
        agent.description(),
        agent.start(),
        named.apply(agent.models().isEmpty() ? List.of("default") : agent.models()),
        agent.phases().stream()
            .map(
                phase ->
                    new AgentPhase(
                        phase.name(),
                        phase.purpose(),
                        agent.toolsIn(phase),
                        phase.requires(),
                        named.apply(phase.models())))
            .toList(),
        new TreeMap<>(agent.tools())
            .entrySet().stream().map(tool -> describe(tool.getKey(), tool.getValue())).toList(),
        agent.rules().stream().map(AgentDetail::describe).toList());
  }

  private static AgentTool describe(String name, Tool tool) {
    return new AgentTool(
        name, tool.spec().description(), tool.traits().repeatable(), tool.traits().approval());
  }

  private static AgentRule describe(Rule rule) {
    Verdict verdict = rule.then() instanceof Rule.Fixed fixed ? fixed.verdict() : null;
    return new AgentRule(
        rule.source(),
        rule.tools().stream().sorted().toList(),
        rule.when() == null ? null : rule.when().source(),
        verdict == null ? null : verdict.effect(),
        verdict == null ? List.of() : verdict.approvers(),
        rule.say());
  }
}
