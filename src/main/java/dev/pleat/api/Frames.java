package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Result;
import dev.pleat.tool.Agent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The frames of one entry. They depend on that entry alone, so a cursor can name any of them and
 * any replica can carry on from there. A reply's text is not among them: {@link Playback} streams
 * it.
 */
final class Frames {
  /** The type of a frame that is outside AG-UI, and goes only to a client that asks for it. */
  static final String CONSTRAINTS = "constraints";

  private Frames() {}

  static List<ObjectNode> of(String threadId, Entry entry) {
    Event event = entry.event();
    if (event instanceof Event.InputRefused refused) {
      return List.of(AgUi.error(refused.code(), refused.message()).put("id", refused.inputId()));
    }
    if (entry.run() == null && event instanceof Event.ConstraintsChanged changed) {
      return List.of(
          AgUi.event(CONSTRAINTS).set("constraints", Json.tree(changed.constraints().pinned())));
    }
    // AG-UI allows nothing between runs. The next one's snapshot has what changed.
    if (entry.run() == null) {
      return List.of();
    }
    ObjectNode run = Json.object().put("threadId", threadId).put("runId", entry.run());
    if (event instanceof Event.TurnStarted started) {
      ObjectNode input = run.deepCopy();
      input.putArray("messages").add(AgUi.userMessage(started));
      input.putArray("tools");
      input.putArray("context");
      return List.of(
          ofRun("RUN_STARTED", run).set("input", input),
          AgUi.step("STEP_STARTED", started.phase()));
    }
    if (event instanceof Event.ApprovalAnswered) {
      return List.of(ofRun("RUN_STARTED", run), AgUi.step("STEP_STARTED", entry.phase()));
    }
    if (event instanceof Event.ApprovalAsked asked) {
      ObjectNode finished = finished(run, "interrupt");
      ArrayNode interrupts = finished.withArray("/outcome/interrupts");
      asked
          .questions()
          .forEach(question -> interrupts.add(AgUi.interrupt(question, asked.constraints())));
      return List.of(AgUi.step("STEP_FINISHED", entry.phase()), finished);
    }
    if (event instanceof Event.HandedOver handed) {
      return List.of(AgUi.step("STEP_FINISHED", entry.phase()), handOver(handed, run));
    }
    if (event instanceof Event.Quoted quoted) {
      return List.of(
          AgUi.custom("pleat.quoted", Json.object().put("messageId", quoted.messageId())));
    }
    if (event instanceof Event.TurnEnded ended) {
      return List.of(AgUi.step("STEP_FINISHED", entry.phase()), ending(ended, run));
    }
    if (event instanceof Event.Delegated delegated) {
      return subAgent(delegated, entry.phase());
    }
    return Stream.concat(work(event, entry.phase()).stream(), memory(event).stream()).toList();
  }

  /** What a sub-agent does just as its parent does. */
  private static List<ObjectNode> work(Event event, String phase) {
    if (event instanceof Event.CallStarted call) {
      ObjectNode value =
          Json.object().put("call", call.call()).put("phase", phase).put("model", call.model());
      value
          .put("purpose", call.aside() == null ? "work" : "summary")
          .put("fullHistory", call.fullHistory());
      return List.of(AgUi.custom("pleat.context", value.set("tokens", Json.tree(call.tokens()))));
    }
    if (event instanceof Event.Replied reply) {
      List<ObjectNode> frames =
          new ArrayList<>(
              reply.text().isEmpty() ? List.of() : List.of(AgUi.textEnd(reply.messageId())));
      for (LoggedToolCall call : reply.calls()) {
        frames.add(AgUi.callStart(call.handle(), call.tool(), reply.messageId()));
        frames.add(AgUi.callArguments(call.handle(), call.arguments()));
        frames.add(AgUi.callEnd(call.handle()));
      }
      return frames;
    }
    if (event instanceof Event.CallFailed failed && failed.retry() != null) {
      Event.Retry retry = failed.retry();
      ObjectNode value =
          Json.object().put("cause", failed.reason()).put("attempt", retry.attempt());
      return List.of(
          AgUi.custom(
              "pleat.retry", value.put("delay", retry.delayMillis()).put("model", retry.model())));
    }
    if (event instanceof Event.Decided decided) {
      ObjectNode value =
          Json.object().put("toolCallId", decided.handle()).put("tool", decided.tool());
      return List.of(
          AgUi.custom(
              "pleat.decision",
              value.setAll(Json.MAPPER.<ObjectNode>valueToTree(decided.verdict()))));
    }
    if (event instanceof Event.ToolFinished done) {
      Result result = done.result();
      ObjectNode frame =
          AgUi.event("TOOL_CALL_RESULT")
              .put("toolCallId", result.handle())
              .put("messageId", AgUi.resultId(result))
              .put("role", "tool");
      frame.put("content", requireNonNullElse(done.plain(), result.view().text()));
      frame
          .withObject("/metadata/pleat")
          .put("failed", result.failed())
          .put("status", Json.tree(result.status()).asText())
          .put("tokens", result.view().tokens())
          .put("wholeTokens", done.wholeTokens());
      return List.of(AgUi.withFiles(frame, done.files()));
    }
    return List.of();
  }

  /** What changes the agent's memory, or takes something out of its prompt. */
  private static List<ObjectNode> memory(Event event) {
    if (event instanceof Event.Briefed briefed) {
      return List.of(AgUi.stateSnapshot(briefed.memory()));
    }
    if (event instanceof Event.ToolFinished done) {
      List<ObjectNode> changes =
          new ArrayList<>(done.gate() ? List.of(AgUi.add("/gates", done.tool(), true)) : List.of());
      done.pointers()
          .forEach(pointer -> changes.add(AgUi.add("/pointers", pointer.id(), pointer.name())));
      return changes.isEmpty() ? List.of() : List.of(AgUi.stateDelta(changes));
    }
    if (event instanceof Event.ConstraintsChanged changed) {
      return List.of(
          AgUi.stateDelta(List.of(AgUi.add("", "constraints", changed.constraints().pinned()))));
    }
    if (event instanceof Event.Folded fold) {
      return List.of(
          AgUi.custom("pleat.fold", journal(fold)),
          AgUi.step("STEP_FINISHED", fold.from()),
          AgUi.step("STEP_STARTED", fold.to()));
    }
    if (event instanceof Event.Compacted compacted) {
      String method = compacted.summarised() ? "summary" : "trim";
      ObjectNode value =
          compaction(
              method, compacted.items().size(), compacted.tokensBefore(), compacted.tokensAfter());
      if (compacted.failure() != null) {
        value.put("failure", compacted.failure());
      }
      return List.of(
          AgUi.custom("pleat.compaction", value.set("summary", Json.tree(compacted.summary()))));
    }
    if (event instanceof Event.Shrunk shrunk) {
      return List.of(
          AgUi.custom(
              "pleat.compaction",
              compaction(
                  "clear", shrunk.views().size(), shrunk.tokensBefore(), shrunk.tokensAfter())));
    }
    return List.of();
  }

  /** A fold, as clients see it. */
  static ObjectNode journal(Event.Folded fold) {
    return Json.MAPPER.<ObjectNode>valueToTree(fold).without("type");
  }

  private static List<ObjectNode> subAgent(Event.Delegated delegated, String phase) {
    Event event = delegated.entry().event();
    List<ObjectNode> frames = new ArrayList<>();
    if (event instanceof Event.TurnStarted started) {
      ObjectNode frame =
          AgUi.event("SUBAGENT_STARTED")
              .put("name", Agent.DELEGATE)
              .put("description", started.text());
      frames.add(frame.put("parentToolCallId", delegated.handle()));
    } else if (event instanceof Event.TurnEnded ended) {
      frames.add(
          ended.ending() == Event.Ending.ANSWERED
              ? AgUi.event("SUBAGENT_FINISHED")
              : failure("SUBAGENT_ERROR", ended));
    } else if (event instanceof Event.Replied reply) {
      if (reply.reasoning() != null) {
        frames.addAll(AgUi.reasoningBrackets(reply.messageId()));
        frames.add(2, AgUi.reasoning(reply.messageId(), reply.reasoning()));
      }
      if (!reply.text().isEmpty()) {
        frames.add(AgUi.textStart(reply.messageId()));
        frames.add(AgUi.text(reply.messageId(), reply.text()));
      }
    }
    frames.addAll(work(event, phase));
    frames.forEach(frame -> frame.put("subagentRunId", delegated.handle()));
    return frames;
  }

  private static ObjectNode handOver(Event.HandedOver handed, ObjectNode run) {
    ObjectNode finished = finished(run, "success");
    finished.withObjectProperty("outcome").set("pendingToolCallIds", Json.tree(handed.handles()));
    for (LoggedToolCall call : handed.calls()) {
      finished
          .withArray("/metadata/pleat/toolCalls")
          .addObject()
          .put("id", call.handle())
          .put("name", call.tool())
          .put("arguments", call.arguments());
    }
    return finished;
  }

  private static ObjectNode ending(Event.TurnEnded ended, ObjectNode run) {
    return switch (ended.ending()) {
      case ANSWERED ->
          ended.output() == null
              ? finished(run, "success")
              : finished(run, "success").set("result", Json.read(ended.output(), JsonNode.class));
      case CANCELLED -> finished(run, "cancelled");
      case FAILED -> failure("RUN_ERROR", ended);
    };
  }

  private static ObjectNode failure(String type, Event.TurnEnded ended) {
    return AgUi.event(type)
        .put("message", requireNonNullElse(ended.message(), "Stopped by the user."))
        .put("code", requireNonNullElse(ended.code(), "cancelled"));
  }

  private static ObjectNode finished(ObjectNode run, String outcome) {
    return ofRun("RUN_FINISHED", run).set("outcome", AgUi.event(outcome));
  }

  private static ObjectNode compaction(String method, int items, int before, int after) {
    return Json.object()
        .put("method", method)
        .put("items", items)
        .put("tokensBefore", before)
        .put("tokensAfter", after);
  }

  private static ObjectNode ofRun(String type, ObjectNode run) {
    return AgUi.event(type).setAll(run);
  }
}
