package dev.pleat.app.observe;

import dev.pleat.thread.Event;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Replaces tool names that a model made up with "unknown", so that metric labels stay few and safe.
 */
final class ToolNames {
  private final Set<String> real = ConcurrentHashMap.newKeySet();

  void learn(Event event) {
    if (event instanceof Event.Equipped equipped) {
      equipped.phasePrompt().tools().forEach(tool -> real.add(tool.name()));
    } else if (event instanceof Event.ToolFinished done && !done.result().failed()) {
      real.add(done.tool());
    }
  }

  String of(Event.ToolFinished done) {
    return real.contains(done.tool()) ? done.tool() : "unknown";
  }
}
