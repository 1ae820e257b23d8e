package dev.pleat.agent.builtin;

import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.Room;
import dev.pleat.context.Shares;
import dev.pleat.context.Tokens;
import dev.pleat.model.Media;
import dev.pleat.model.ToolCall;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Batch;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Item;
import dev.pleat.thread.Result;
import dev.pleat.thread.StoredFiles;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an action can see: its call, the thread as it was when the call began, and all that the
 * thread has stored.
 */
public record CallingThread(
    Workspace workspace, ThreadState state, Batch.Pending pending, Agent agent, ThreadLog log) {

  String threadId() {
    return workspace.thread().id();
  }

  Shares shares() {
    return Shares.of(agent);
  }

  /** The most tokens that an answer may take. */
  int pageTokens() {
    return new Room(state, shares()).page() - Tokens.FRAMING;
  }

  /**
   * A stored text and its handle.
   *
   * @param media the image or PDF that the handle names, which has no text
   */
  record Stored(String handle, String text, @Nullable Media media) {}

  /**
   * A stored text, by its handle. A result that passed whole never showed its handle, so one that
   * is still in the prompt also answers to its call's id and to its tool's name.
   */
  Uni<Stored> stored(String reference) {
    String handle = handleOf(reference.strip());
    return files()
        .read(handle)
        .chain(
            file ->
                file.isEmpty()
                    ? read(handle)
                        .map(
                            text ->
                                new Stored(
                                    handle, text.orElseThrow(() -> unknown(reference)), null))
                    : Uni.createFrom()
                        .item(
                            file.get().kind() == Media.Kind.TEXT
                                ? new Stored(handle, file.get().text(), null)
                                : new Stored(handle, "", file.get())));
  }

  StoredFiles files() {
    return new StoredFiles(log.store(), threadId());
  }

  Uni<Optional<String>> read(String handle) {
    return log.result(threadId(), handle);
  }

  Multi<Entry> entries() {
    return log.entries(threadId(), 0);
  }

  private String handleOf(String reference) {
    String handle = reference;
    for (Item.Step step : state.transcript().steps()) {
      for (Result result : step.results()) {
        ToolCall call = step.callOf(result);
        if (result.handle().equals(reference)) {
          return reference;
        }
        if (!result.failed() && (call.id().equals(reference) || call.name().equals(reference))) {
          handle = result.handle();
        }
      }
    }
    return handle;
  }

  private Refusal unknown(String reference) {
    // Small models reach for this tool first, with a handle of their own making.
    if (state.counts().turns() == 1 && state.counts().toolCalls() == 1) {
      return Refusal.notFound(
          "No tool has returned anything yet. Answer yourself, or use another tool.");
    }
    List<String> known =
        state.transcript().steps().stream()
            .flatMap(
                step ->
                    step.results().stream()
                        .filter(each -> !each.failed())
                        .map(each -> each.handle() + " (" + step.callOf(each).name() + ")"))
            .toList();
    String latest = String.join(", ", known.subList(Math.max(0, known.size() - 8), known.size()));
    return Refusal.notFound(
        "There is no stored result %s. %sUse recall to find older ones."
            .formatted(
                Excerpt.of(reference, 40),
                known.isEmpty() ? "" : "The latest are " + latest + ". "));
  }
}
