package dev.pleat.thread;

import java.util.List;

/**
 * A summary of the turns that compaction took out of the prompt.
 *
 * @param goal in the user's words, or empty
 * @param constraints the user's words, where there was no room to pin them
 */
public record Summary(
    String goal,
    List<String> constraints,
    List<String> decisions,
    List<String> actions,
    List<String> openQuestions) {
  public static final Summary NONE = new Summary("", List.of(), List.of(), List.of(), List.of());
}
