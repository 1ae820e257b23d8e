package dev.pleat.connector.agentfile;

import static java.util.Objects.requireNonNull;

import dev.pleat.text.Excerpt;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Gives the tools of MCP servers and OpenAPI specs names that every provider accepts. A tool keeps
 * its own name unless another has it; then it gets its source's in front.
 *
 * <p>A claim outlives its tool, so that a name never passes from one server's tool to another's
 * while a call waits for approval.
 */
final class PromptNames {
  private static final int MAX_LENGTH = 64;

  private final Map<String, Set<String>> claims = new TreeMap<>();
  private final Map<String, String> settled = new HashMap<>();

  void claim(String source, String tool) {
    claims.computeIfAbsent(acceptable(tool), name -> new TreeSet<>()).add(source + ":" + tool);
  }

  /** Decides the name of every tool that has made a claim. */
  void settle(Set<String> namesInUse) {
    Set<String> taken = new HashSet<>(namesInUse);
    taken.addAll(claims.keySet());
    claims.forEach(
        (name, references) -> {
          boolean free = references.size() == 1 && !namesInUse.contains(name);
          references.forEach(each -> settled.put(each, free ? name : unused(each, taken)));
        });
  }

  String of(String source, String tool) {
    return requireNonNull(settled.get(source + ":" + tool));
  }

  private static String unused(String reference, Set<String> taken) {
    String base = acceptable(reference);
    String name = base;
    for (int n = 2; !taken.add(name); n++) {
      name = Excerpt.prefix(base, MAX_LENGTH - ("_" + n).length()) + "_" + n;
    }
    return name;
  }

  private static String acceptable(String name) {
    String plain = name.replaceAll("[^A-Za-z0-9_-]", "_");
    return Excerpt.prefix(plain.matches("[A-Za-z_].*") ? plain : "_" + plain, MAX_LENGTH);
  }
}
