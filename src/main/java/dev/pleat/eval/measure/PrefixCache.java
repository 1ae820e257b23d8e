package dev.pleat.eval.measure;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/** An ideal prompt cache: it holds every start of every earlier prompt, and never expires. */
final class PrefixCache {
  /** Providers do not cache a start with fewer tokens. */
  static final int SHORTEST = 1_024;

  /** A start of a prompt, with each part that has followed it. */
  private static final class Node {
    private final IdentityHashMap<int[], Node> next = new IdentityHashMap<>();
  }

  private final Node root = new Node();

  /**
   * Adds a prompt, and gives how many of its tokens were cached.
   *
   * @param parts as one {@link Tokenizer} gives them
   */
  int read(List<int[]> parts) {
    Node node = root;
    int shared = 0;
    for (int[] part : parts) {
      // After the first new part, every node is new and has no successors, so nothing is added.
      shared += node.next.containsKey(part) ? part.length : longestShared(part, node);
      node = node.next.computeIfAbsent(part, added -> new Node());
    }
    return shared < SHORTEST ? 0 : shared;
  }

  private static int longestShared(int[] part, Node node) {
    return node.next.keySet().stream()
        .mapToInt(other -> Arrays.mismatch(part, other))
        .map(differs -> differs < 0 ? part.length : differs)
        .max()
        .orElse(0);
  }
}
