package dev.pleat.app.observe;

import dev.pleat.thread.Entry;
import dev.pleat.thread.ThreadInfo;
import io.opentelemetry.api.trace.Span;
import java.util.LinkedHashMap;
import java.util.Map;

/** One trace for each run, or for the part of it that this replica does. */
final class Traces {
  /**
   * A run that another replica takes over never ends here, so past this many, the one idle longest
   * is dropped.
   */
  private static final int MOST_OPEN = 10_000;

  private final RunSpans.Source source;
  private final Map<String, RunSpans> open = new LinkedHashMap<>(64, 0.75f, true);

  Traces(RunSpans.Source source) {
    this.source = source;
  }

  synchronized void take(ThreadInfo thread, Entry entry) {
    if (entry.run() == null) {
      return;
    }
    String key = thread.id() + " " + thread.createdAt() + " " + entry.run();
    RunSpans run =
        open.computeIfAbsent(
            key, first -> new RunSpans(source, thread, thread.agent(), Span.getInvalid(), entry));
    if (run.take(entry)) {
      open.remove(key);
    } else if (open.size() > MOST_OPEN) {
      open.remove(open.keySet().iterator().next());
    }
  }
}
