package dev.pleat.app;

import static java.util.stream.Collectors.toSet;

import dev.pleat.pack.Pack;
import dev.pleat.pack.Packs;
import dev.pleat.rule.Rule;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Agent;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tools that run only with an approver's consent. Each waits for an approval, and the role is
 * checked when someone approves. It cannot be checked when the tool runs, because a run can outlive
 * the token of the user who began it.
 */
record GuardedTools(Set<String> names, String role) {

  /** Only tokens tell users apart. Without them, the one user has every role. */
  static GuardedTools of(AuthSettings settings, Packs packs) {
    if (settings.jwt().issuer().isEmpty()) {
      return new GuardedTools(Set.of(), settings.jwt().approverRole());
    }
    Set<String> names = new HashSet<>(packs.collect(Pack::guardedTools));
    names.addAll(settings.jwt().guardedTools().orElse(packs.collect(Pack::guardedToolsByDefault)));
    return new GuardedTools(Set.copyOf(names), settings.jwt().approverRole());
  }

  boolean needsRoleToApprove(String tool) {
    return names.contains("*") || names.contains(tool);
  }

  /** Adds the rule that asks an approver about these tools. */
  Agent applyTo(Agent agent) {
    Set<String> guarded =
        agent.tools().entrySet().stream()
            .filter(
                tool ->
                    names.contains(tool.getKey())
                        || (names.contains("*") && tool.getValue().traits().approval()))
            .map(Map.Entry::getKey)
            .collect(toSet());
    Rule.Then ask = new Rule.Fixed(Verdict.ask(Verdict.Ground.APPROVAL, "", List.of(role)));
    return guarded.isEmpty()
        ? agent
        : agent.withRules(List.of(new Rule("PLEAT_JWT_GUARDED_TOOLS", guarded, "", null, ask)));
  }
}
