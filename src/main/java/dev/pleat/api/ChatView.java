package dev.pleat.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.thread.Standing;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Agent;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user who may not inspect an agent gets of a thread: the conversation, and the requests for
 * approval. It lists what passes, so anything that is added to the protocol is hidden from them
 * until it is added here.
 */
final class ChatView {
  private static final Set<String> FRAMES =
      Set.of(
          "RUN_STARTED",
          "RUN_FINISHED",
          "RUN_ERROR",
          "TEXT_MESSAGE_START",
          "TEXT_MESSAGE_CONTENT",
          "TEXT_MESSAGE_END",
          "MESSAGES_SNAPSHOT",
          "ACTIVITY_SNAPSHOT",
          "error",
          Frames.CONSTRAINTS);

  private static final Set<String> SPEAKERS = Set.of("user", "assistant");

  /** Other failures are described for the operator, and a provider's error may quote the prompt. */
  private static final Set<String> EXPLAINED_FAILURES = Set.of(Oversight.LIMIT_CODE);

  private static final String FAILURE = "The agent could not finish. Send a message to try again.";

  private ChatView() {}

  /** A thread whose agent is gone is open only to a user from whom no agent is closed. */
  static boolean mayInspect(User user, ThreadInfo thread, List<Agent> agents) {
    return thread.agent().equals(Agent.RELAY)
        || agents.stream()
            .filter(agent -> agent.id().equals(thread.agent()))
            .findFirst()
            .map(user::mayInspect)
            .orElseGet(() -> agents.stream().allMatch(user::mayInspect));
  }

  static List<ObjectNode> frames(List<ObjectNode> frames) {
    return frames.stream()
        .filter(
            frame ->
                (FRAMES.contains(frame.path("type").asText()) || isRetry(frame))
                    && !frame.has("subagentRunId"))
        .flatMap(frame -> Stream.concat(ownCalls(frame), Stream.of(trimmed(frame))))
        .toList();
  }

  static Standing.@Nullable LastTurn lastTurn(Standing.@Nullable LastTurn whole) {
    return whole == null || whole.code() == null || EXPLAINED_FAILURES.contains(whole.code())
        ? whole
        : new Standing.LastTurn(whole.outcome(), whole.code(), FAILURE);
  }

  /** The calls that the end of a run hands over to the client. It has been sent none of them. */
  private static Stream<ObjectNode> ownCalls(ObjectNode frame) {
    return frame
        .at("/metadata/pleat/toolCalls")
        .valueStream()
        .flatMap(
            call -> {
              String id = call.path("id").asText();
              return Stream.of(
                  AgUi.callStart(id, call.path("name").asText(), "call-" + id),
                  AgUi.callArguments(id, call.path("arguments").asText()),
                  AgUi.callEnd(id));
            });
  }

  private static ObjectNode trimmed(ObjectNode whole) {
    ObjectNode part = Json.object().setAll(whole);
    if (whole.has("messages")) {
      part.set("messages", spoken(whole.get("messages")));
    }
    if (whole.path("type").asText().equals("RUN_ERROR")
        && !EXPLAINED_FAILURES.contains(whole.path("code").asText())) {
      part.put("message", FAILURE);
    }
    if (isRetry(whole)) {
      part.set(
          "value",
          whole
              .get("value")
              .<ObjectNode>deepCopy()
              .retain("attempt", "delay")
              .put("cause", "The model did not answer."));
    }
    return part;
  }

  private static boolean isRetry(ObjectNode frame) {
    return frame.path("name").asText().equals("pleat.retry");
  }

  static ArrayNode spoken(JsonNode messages) {
    ArrayNode spoken = Json.array();
    for (JsonNode message : messages) {
      if (SPEAKERS.contains(message.path("role").asText())
          && message.has("content")
          && !message.has("subagentRunId")) {
        spoken.add(message.<ObjectNode>deepCopy().retain("id", "role", "content"));
      }
    }
    return spoken;
  }
}
