package dev.pleat.app;

import dev.pleat.pack.Pack;
import dev.pleat.pack.Packs;
import java.util.HashSet;
import java.util.Set;

/**
 * The tools that run only with an approver's consent. Each waits for an approval, and the role is
 * checked when someone approves. It cannot be checked when the tool runs, because a run can outlive
 * the token of the user who began it.
 */
record GuardedTools(Set<String> names) {

  /** Only tokens tell users apart. Without them, the one user has every role. */
  static GuardedTools of(AuthSettings settings, Packs packs) {
    if (settings.jwt().issuer().isEmpty()) {
      return new GuardedTools(Set.of());
    }
    Set<String> names = new HashSet<>(packs.collect(Pack::guardedTools));
    names.addAll(settings.jwt().guardedTools().orElse(packs.collect(Pack::guardedToolsByDefault)));
    return new GuardedTools(Set.copyOf(names));
  }

  boolean needsRoleToApprove(String tool) {
    return names.contains("*") || names.contains(tool);
  }
}
