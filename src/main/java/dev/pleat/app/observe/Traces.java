package dev.pleat.app.observe;

import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Sender;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.TraceContext;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The spans of each run, or of the part of it that this replica does. They join the trace that the
 * turn's message came in, or else begin one.
 */
@Singleton
public final class Traces {
  /**
   * A run that another replica takes over never ends here, so past this many, the one idle longest
   * is dropped.
   */
  private static final int MOST_OPEN = 10_000;

  /** By thread, since a thread has one run at a time. */
  private final Map<String, RunSpans> open = new LinkedHashMap<>(64, 0.75f, true);

  /** The span of a tool call that is running here. Without a collector there is none. */
  public synchronized Optional<TraceContext> spanOf(ThreadInfo thread, String handle) {
    return Optional.ofNullable(open.get(key(thread)))
        .flatMap(run -> run.runningTool(handle))
        .flatMap(Traces::contextOf);
  }

  synchronized void take(
      RunSpans.Source source, ThreadInfo thread, ThreadState before, List<Entry> entries) {
    Sender sender = before.turn() == null ? null : before.turn().sender();
    for (Entry entry : entries) {
      if (entry.event() instanceof Event.TurnStarted started) {
        sender = started.sender();
      }
      take(source, thread, entry, sender == null ? null : sender.trace());
    }
  }

  private void take(
      RunSpans.Source source, ThreadInfo thread, Entry entry, @Nullable TraceContext caller) {
    if (entry.run() == null) {
      return;
    }
    String key = key(thread);
    RunSpans run = open.get(key);
    if (run == null || !run.includes(entry)) {
      run = new RunSpans(source, thread, thread.agent(), spanOf(caller), entry);
      open.put(key, run);
    }
    if (run.take(entry)) {
      open.remove(key);
    } else if (open.size() > MOST_OPEN) {
      open.remove(open.keySet().iterator().next());
    }
  }

  private static String key(ThreadInfo thread) {
    return thread.id() + " " + thread.createdAt();
  }

  private static Span spanOf(@Nullable TraceContext caller) {
    return Span.fromContext(
        W3CTraceContextPropagator.getInstance().extract(Context.root(), caller, new Headers()));
  }

  private static Optional<TraceContext> contextOf(Span span) {
    Map<String, String> headers = new HashMap<>();
    W3CTraceContextPropagator.getInstance()
        .inject(
            Context.root().with(span), headers, (same, name, value) -> headers.put(name, value));
    return TraceContext.parse(headers.get(TraceContext.PARENT), headers.get(TraceContext.STATE));
  }

  private static final class Headers implements TextMapGetter<TraceContext> {
    @Override
    public Iterable<String> keys(TraceContext trace) {
      return trace.headers().keySet();
    }

    @Override
    public @Nullable String get(@Nullable TraceContext trace, String name) {
      return trace == null ? null : trace.headers().get(name);
    }
  }
}
