package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Fills in what a request to the Responses API only refers to: an earlier response, and items of
 * one. They are read from the log, so they last as long as their thread.
 */
final class References {
  /** About the entries of one answer. */
  private static final int PAGE = 16;

  private final ThreadLog log;
  private final String user;
  private final Map<RunId, Earlier> read = new HashMap<>();

  /** An answer, and the position at which it ends. */
  record Earlier(RunId id, ThreadInfo thread, long end, Answer answer) {}

  References(ThreadLog log, String user) {
    this.log = log;
    this.user = user;
  }

  /**
   * Puts each item in the place of its reference, and gives the response that the request follows.
   */
  Uni<Optional<Earlier>> resolve(ObjectNode body) {
    JsonNode input = body.path("input");
    JsonNode previous = body.path("previous_response_id");
    return Multi.createFrom()
        .range(0, input.isArray() ? input.size() : 0)
        .filter(i -> input.get(i).path("type").asText().equals("item_reference"))
        .call(
            i ->
                item(input.get(i).path("id").asText())
                    .invoke(item -> ((ArrayNode) input).set(i, item)))
        .collect()
        .last()
        .chain(
            () ->
                previous.isTextual()
                    ? earlier(previous.asText()).map(Optional::of)
                    : Uni.createFrom().item(Optional.empty()));
  }

  private Uni<ObjectNode> item(String id) {
    return earlier(id)
        .map(
            earlier ->
                ResponsesFormat.items(earlier.answer(), earlier.id()).stream()
                    .filter(item -> item.path("id").asText().equals(id))
                    .findFirst()
                    .orElseThrow(() -> unknown(id)));
  }

  private Uni<Earlier> earlier(String id) {
    RunId runId = RunId.in(id).orElseThrow(() -> unknown(id));
    if (read.containsKey(runId)) {
      return Uni.createFrom().item(read.get(runId));
    }
    return log.store()
        .find(runId.threadId())
        .map(
            found ->
                found.filter(thread -> thread.owner().equals(user)).orElseThrow(() -> unknown(id)))
        .chain(
            thread -> {
              Run run = new Run(runId, thread.agent().equals(Agent.RELAY), Run.Listener.NOBODY);
              return Uni.createFrom()
                  .deferred(() -> log.page(thread.id(), run.position(), PAGE))
                  .invoke(page -> page.forEach(run::take))
                  .repeat()
                  .until(page -> page.isEmpty() || run.over())
                  .collect()
                  .last()
                  .invoke(
                      () -> {
                        if (!run.over()) {
                          throw unknown(id);
                        }
                      })
                  .map(last -> new Earlier(runId, thread, run.position(), run.answer()));
            })
        .onFailure(ApiError.class)
        .transform(noAnswer -> unknown(id))
        .invoke(earlier -> read.put(runId, earlier));
  }

  private static Refusal unknown(String id) {
    return Refusal.notFound(
        "You have no response or item "
            + Excerpt.of(id, 80)
            + ". Its thread may have expired: send the whole history.");
  }
}
