package dev.pleat.thread;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Reads and writes a thread's entries, inputs and state. The store beneath holds only text. */
public final class ThreadLog {
  /** How many entries one read brings. */
  public static final int PAGE = 200;

  private static final int SNAPSHOT_EVERY = 40;

  /** Raise this when the shape of the state changes. A snapshot of another format is ignored. */
  private static final String SNAPSHOT_FORMAT = "2 ";

  private final ThreadStore store;

  public ThreadLog(ThreadStore store) {
    this.store = store;
  }

  public ThreadStore store() {
    return store;
  }

  public Uni<ThreadStore.Posted> post(String threadId, Input input, int maxWaiting) {
    return store.post(threadId, new ThreadStore.Letter(input.id(), Json.write(input)), maxWaiting);
  }

  public Uni<List<Input>> inbox(String threadId) {
    return store
        .inbox(threadId)
        .map(letters -> letters.stream().map(each -> Json.read(each.body(), Input.class)).toList());
  }

  /** The write that appends a draft, with a snapshot if one is due. */
  public static ThreadStore.Write encode(Draft draft) {
    boolean due = draft.state().position() / SNAPSHOT_EVERY > draft.base() / SNAPSHOT_EVERY;
    return new ThreadStore.Write(
        draft.base(),
        draft.entries().stream().map(Json::write).toList(),
        draft.results(),
        draft.consumed(),
        due ? SNAPSHOT_FORMAT + Json.write(draft.state()) : null);
  }

  /** Up to a page of the entries that follow a position. They are decoded off the event loop. */
  public Uni<List<Entry>> page(String threadId, long after) {
    return store
        .read(threadId, after, PAGE)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(texts -> texts.stream().map(ThreadLog::decode).toList());
  }

  /** Every entry that follows a position, read a page at a time as it is asked for. */
  public Multi<Entry> entries(String threadId, long after) {
    return Multi.createBy()
        .repeating()
        .uni(
            () -> new AtomicLong(after),
            position ->
                page(threadId, position.get()).invoke(page -> position.addAndGet(page.size())))
        .whilst(page -> page.size() == PAGE)
        .onItem()
        .transformToMultiAndConcatenate(page -> Multi.createFrom().iterable(page));
  }

  /** The thread's state now: its snapshot, and the entries since. */
  public Uni<ThreadState> state(String threadId) {
    return store
        .snapshot(threadId)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(ThreadLog::restore)
        .chain(
            start ->
                entries(threadId, start.position())
                    .onItem()
                    .scan(() -> start, ThreadState::after)
                    .collect()
                    .last());
  }

  private static ThreadState restore(Optional<String> snapshot) {
    return snapshot
        .filter(text -> text.startsWith(SNAPSHOT_FORMAT))
        .map(text -> Json.read(text.substring(SNAPSHOT_FORMAT.length()), ThreadState.class))
        .orElse(ThreadState.EMPTY);
  }

  private static Entry decode(String text) {
    JsonNode tree = Json.read(text, JsonNode.class);
    int format = tree.path("v").asInt();
    if (format > Entry.FORMAT) {
      throw new NewerFormat(format);
    }
    if (format == 1) {
      FormatOne.upgrade(tree);
    }
    return Json.MAPPER.convertValue(tree, Entry.class);
  }

  /** A later release wrote this thread. */
  public static final class NewerFormat extends RuntimeException {
    private static final long serialVersionUID = 1;

    NewerFormat(int format) {
      super(
          "This thread was written by a newer Pleat (format %d; this release reads up to %d). Upgrade Pleat to open it."
              .formatted(format, Entry.FORMAT));
    }
  }
}
