package dev.pleat.thread;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.async.Capacity;
import dev.pleat.async.Worker;
import dev.pleat.json.Json;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads and writes a thread's entries, inputs and state. The store beneath holds only text. */
public final class ThreadLog {
  /** How many entries one read brings. */
  public static final int PAGE = 200;

  private static final int SNAPSHOT_EVERY = 200;

  /** A kept state that is this many entries behind is dropped, and the snapshot is read instead. */
  private static final int TOO_FAR_BEHIND = 30;

  /** What a result of unknown size is taken to be. */
  private static final long LARGE_RESULT = 5_000_000;

  /** Raise this when the shape of the state changes. A snapshot of another format is ignored. */
  private static final String SNAPSHOT_FORMAT = "2 ";

  // Kept among a thread's results, under keys that are no handle.
  private static final String STANDING = "#standing";
  private static final String STANDING_AS_READ = "#standing-as-read";
  private static final String TITLE = "#title";

  private final ThreadStore store;
  private final RecentStates recent = new RecentStates();

  public ThreadLog(ThreadStore store) {
    this.store = store;
  }

  public ThreadStore store() {
    return store;
  }

  public Uni<ThreadStore.Posted> post(String threadId, Input input, int maxWaiting) {
    return Worker.start(
        () ->
            store.post(
                threadId, new ThreadStore.Letter(input.id(), Json.write(input)), maxWaiting));
  }

  /** The write that appends a draft, with a snapshot if one is due. */
  public static ThreadStore.Write encode(Draft draft) {
    boolean due = draft.state().position() / SNAPSHOT_EVERY > draft.base() / SNAPSHOT_EVERY;
    Optional<Standing> standing =
        draft.entries().stream()
            .flatMap(entry -> Standing.after(entry).stream())
            .reduce((earlier, later) -> later);
    return encode(draft, standing, draft.consumed(), due);
  }

  /** A branch's first write. Its snapshot spares the branch a replay of all that it shares. */
  static ThreadStore.Write encodeStart(Draft draft, Standing standing, Set<String> messageIds) {
    return encode(draft, Optional.of(standing), messageIds, draft.base() >= SNAPSHOT_EVERY);
  }

  private static ThreadStore.Write encode(
      Draft draft, Optional<Standing> standing, Set<String> consumed, boolean snapshot) {
    Map<String, String> texts = new LinkedHashMap<>(draft.results());
    standing.ifPresent(changed -> texts.put(STANDING, Json.write(changed)));
    return new ThreadStore.Write(
        draft.base(),
        draft.entries().stream().map(Json::write).toList(),
        texts,
        consumed,
        snapshot ? SNAPSHOT_FORMAT + Json.write(draft.state()) : null);
  }

  /** Up to a page of the entries that follow a position. They are decoded off the event loop. */
  public Uni<List<Entry>> page(String threadId, long after) {
    return page(threadId, after, PAGE);
  }

  public Uni<List<Entry>> page(String threadId, long after, int limit) {
    return store
        .read(threadId, after, limit)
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

  /** Notes that a draft has been appended. */
  public void appended(String threadId, Draft draft) {
    List<Entry> entries = draft.entries();
    if (!entries.isEmpty()) {
      recent.put(
          threadId, new RecentStates.Known(draft.state(), entries.get(entries.size() - 1).at()));
    }
  }

  /** The thread's state now. */
  public Uni<ThreadState> state(String threadId) {
    return Uni.createFrom()
        .deferred(
            () ->
                recent
                    .of(threadId)
                    .map(known -> catchUp(threadId, known))
                    .orElseGet(() -> load(threadId)));
  }

  private Uni<ThreadState> catchUp(String threadId, RecentStates.Known known) {
    return page(threadId, known.state().position() - 1, TOO_FAR_BEHIND)
        .chain(
            page -> {
              if (page.isEmpty()
                  || page.size() == TOO_FAR_BEHIND
                  || !page.get(0).at().equals(known.at())) {
                return load(threadId);
              }
              ThreadState state = known.state();
              for (Entry entry : page.subList(1, page.size())) {
                state = state.after(entry);
              }
              return Uni.createFrom().item(state);
            });
  }

  /** Reads the snapshot, and the entries since. */
  private Uni<ThreadState> load(String threadId) {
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

  /** A stored text, on a worker. A large one is read once the caller's claim has room for it. */
  public Uni<Optional<String>> result(String threadId, String handle) {
    return Uni.createFrom()
        .context(
            context -> {
              Capacity.Claim claim = Capacity.Claim.in(context);
              return store
                  .resultSize(threadId, handle)
                  .call(size -> claim.take(size.orElse(LARGE_RESULT)))
                  .chain(() -> store.result(threadId, handle))
                  .emitOn(Infrastructure.getDefaultWorkerPool())
                  .call(text -> claim.settle(text.orElse("").length()));
            });
  }

  /** Where a thread stands. */
  public Uni<Standing> standing(ThreadInfo thread) {
    return stored(
        thread.id(),
        STANDING,
        () -> stored(thread.id(), STANDING_AS_READ, () -> readStanding(thread)));
  }

  private Uni<Standing> stored(String threadId, String key, Supplier<Uni<Standing>> otherwise) {
    return store
        .result(threadId, key)
        .chain(
            text ->
                text.isEmpty()
                    ? otherwise.get()
                    : Uni.createFrom().item(Json.read(text.get(), Standing.class)));
  }

  /**
   * For a thread that an earlier release wrote last. The answer is kept, so its log is read once.
   */
  private Uni<Standing> readStanding(ThreadInfo thread) {
    Standing unused = new Standing(Standing.Status.IDLE, thread.createdAt(), null);
    return entries(thread.id(), 0)
        .onItem()
        .scan(() -> unused, (last, entry) -> Standing.after(entry).orElse(last))
        .collect()
        .last()
        .call(
            read ->
                store.branching().isEmpty() || read.equals(unused)
                    ? Uni.createFrom().voidItem()
                    : store
                        .branching()
                        .get()
                        .keep(thread.id(), Map.of(STANDING_AS_READ, Json.write(read))));
  }

  /** The title that the user gave a thread, or else the start of its first message. */
  public Uni<String> title(ThreadInfo thread) {
    return store.result(thread.id(), TITLE).map(given -> given.orElse(thread.title()));
  }

  /** False if the thread is gone, or is running on a store that must have its lease for this. */
  public Uni<Boolean> rename(String threadId, String title) {
    Map<String, String> texts = Map.of(TITLE, title);
    return store
        .branching()
        .map(branching -> branching.keep(threadId, texts))
        .orElseGet(() -> new WithoutBranching(store).keep(threadId, texts, state(threadId)));
  }

  public Uni<Family> family(String threadId) {
    return store
        .branching()
        .map(branching -> branching.familyOf(threadId))
        .orElseGet(() -> Uni.createFrom().item(Family.of(threadId)));
  }

  /**
   * The unrepeatable calls that were really made in a thread's other branches, and so are not among
   * its own. One that is still running there has the status unknown.
   */
  public Uni<CallsElsewhere> callsElsewhere(String threadId, Predicate<String> unrepeatable) {
    return family(threadId)
        .chain(family -> CallsElsewhere.read(this, family, threadId, Long.MAX_VALUE, unrepeatable));
  }

  /** Whether an input with this id was ever posted. An inbox with no room stores nothing. */
  public Uni<Boolean> hasTaken(String threadId, String inputId) {
    return store
        .post(threadId, new ThreadStore.Letter(inputId, ""), 0)
        .map(ThreadStore.Posted.REPEAT::equals);
  }

  /** Stores a branch: by reference if the store can, and otherwise as a copy. */
  public Uni<Branching.Outcome> branch(ThreadInfo source, Branching.Fork fork) {
    return store
        .branching()
        .map(branching -> branching.fork(source, fork))
        .orElseGet(() -> new WithoutBranching(store).copy(source.id(), fork));
  }

  private static ThreadState restore(Optional<String> snapshot) {
    return snapshot
        .filter(text -> text.startsWith(SNAPSHOT_FORMAT))
        .map(text -> Json.read(text.substring(SNAPSHOT_FORMAT.length()), ThreadState.class))
        .orElse(ThreadState.EMPTY);
  }

  private static Entry decode(String text) {
    try {
      return decodeAnyFormat(text);
    } catch (IllegalArgumentException | UncheckedIOException damaged) {
      throw new Unreadable(damaged);
    }
  }

  private static Entry decodeAnyFormat(String text) {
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

  /** An entry is damaged, so trying again will not help. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(Throwable cause) {
      super(
          "Part of this thread's log is damaged, and cannot be read. The server's log has the details.",
          cause);
    }
  }
}
