package dev.pleat.app.observe;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.model.Usage;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Spend;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Agent;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The spans of one run, by OpenTelemetry's GenAI conventions: {@code invoke_agent}, and under it a
 * {@code chat} for each model attempt and an {@code execute_tool} for each tool call. A run that is
 * taken over can begin at any entry.
 */
final class RunSpans {
  private final Source source;
  private final ThreadInfo thread;
  private final @Nullable String runId;
  private final Span run;
  private final Map<String, Span> tools = new HashMap<>();
  private final Map<String, RunSpans> subAgents = new HashMap<>();
  private Span chat = Span.getInvalid();

  /** What all runs share. */
  record Source(Tracer tracer, String provider, ToolNames toolNames) {}

  RunSpans(Source source, ThreadInfo thread, String agent, Span parent, Entry first) {
    this.source = source;
    this.thread = thread;
    this.runId = first.run();
    this.run =
        start("invoke_agent", agent, SpanKind.INTERNAL, parent, first)
            .setAttribute("gen_ai.provider.name", source.provider())
            .setAttribute("gen_ai.agent.name", agent);
  }

  boolean includes(Entry entry) {
    return Objects.equals(runId, entry.run());
  }

  /** Takes the run's next entry, and says whether it was the last. */
  boolean take(Entry entry) {
    Event event = entry.event();
    if (event instanceof Event.CallStarted call) {
      chat =
          start("chat", call.model(), SpanKind.CLIENT, run, entry)
              .setAttribute("gen_ai.provider.name", source.provider())
              .setAttribute("gen_ai.request.model", call.model())
              .setAttribute("pleat.call", call.call())
              .setAttribute("pleat.purpose", call.aside() == null ? "work" : "summary")
              .setAttribute("pleat.prompt.tokens", call.tokens().total());
    } else if (event instanceof Event.Replied reply) {
      endChat(reply.spend(), entry);
    } else if (event instanceof Event.Summarised summary) {
      endChat(summary.spend(), entry);
    } else if (event instanceof Event.CallFailed failed) {
      fail(chat, failed.overflow() ? "context_overflow" : "no_reply");
      chat.end(entry.at());
    } else if (event instanceof Event.ToolsStarted started) {
      started.handles().forEach(handle -> tool(handle, entry));
    } else if (event instanceof Event.ToolFinished done) {
      endTool(done, entry);
    } else if (event instanceof Event.Delegated delegated) {
      subAgent(delegated.handle(), entry).take(delegated.entry());
    } else if (event instanceof Event.Folded) {
      run.addEvent("pleat.fold", entry.at());
    } else if (event instanceof Event.Compacted || event instanceof Event.Shrunk) {
      run.addEvent("pleat.compaction", entry.at());
    } else if (event instanceof Event.Recovered) {
      run.addEvent("pleat.recovery", entry.at());
    } else if (event instanceof Event.TurnEnded
        || event instanceof Event.ApprovalAsked
        || event instanceof Event.HandedOver) {
      if (event instanceof Event.TurnEnded ended && ended.ending() == Event.Ending.FAILED) {
        fail(run, requireNonNullElse(ended.code(), "_OTHER"));
      }
      run.end(entry.at());
      return true;
    }
    return false;
  }

  /** The span of a tool call that has begun and not ended, a sub-agent's too. */
  Optional<Span> runningTool(String handle) {
    return Optional.ofNullable(tools.get(handle))
        .or(
            () ->
                subAgents.values().stream()
                    .flatMap(each -> each.runningTool(handle).stream())
                    .findFirst());
  }

  private void endChat(Spend spend, Entry entry) {
    Usage usage = spend.usage();
    if (usage != null) {
      chat.setAttribute("gen_ai.usage.input_tokens", usage.input())
          .setAttribute("gen_ai.usage.output_tokens", usage.output())
          .setAttribute("gen_ai.usage.cache_read.input_tokens", usage.cached())
          .setAttribute("gen_ai.usage.cache_creation.input_tokens", usage.cacheWritten());
    }
    chat.end(entry.at());
  }

  private Span tool(String handle, Entry entry) {
    return tools.computeIfAbsent(
        handle,
        id ->
            start("execute_tool", id, SpanKind.INTERNAL, run, entry)
                .setAttribute("gen_ai.tool.call.id", id));
  }

  private void endTool(Event.ToolFinished done, Entry entry) {
    String handle = done.result().handle();
    String name = source.toolNames().of(done);
    Span span =
        tool(handle, entry)
            .updateName("execute_tool " + name)
            .setAttribute("gen_ai.tool.name", name);
    if (done.result().failed()) {
      fail(span, "tool_error");
    }
    span.end(entry.at());
    tools.remove(handle);
    subAgents.remove(handle);
  }

  private RunSpans subAgent(String handle, Entry entry) {
    return subAgents.computeIfAbsent(
        handle, id -> new RunSpans(source, thread, Agent.DELEGATE, tool(id, entry), entry));
  }

  private Span start(String operation, String of, SpanKind kind, Span parent, Entry entry) {
    return source
        .tracer()
        .spanBuilder(operation + " " + of)
        .setParent(Context.root().with(parent))
        .setSpanKind(kind)
        .setStartTimestamp(entry.at())
        .setAttribute("gen_ai.operation.name", operation)
        .setAttribute("gen_ai.conversation.id", thread.id())
        .setAttribute("pleat.phase", entry.phase())
        .startSpan();
  }

  private static void fail(Span span, String type) {
    span.setStatus(StatusCode.ERROR).setAttribute("error.type", type);
  }
}
