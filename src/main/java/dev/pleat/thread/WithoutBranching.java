package dev.pleat.thread;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Does with plain writes what {@link Branching} does, for a store that does not offer it. */
record WithoutBranching(ThreadStore store) {
  private static final Duration BRIEF_LEASE = Duration.ofSeconds(30);

  /** Stores texts beside a thread's results. False if the thread is gone or running. */
  Uni<Boolean> keep(String threadId, Map<String, String> texts, Uni<ThreadState> state) {
    return writeOnce(
        threadId,
        state.map(now -> new ThreadStore.Write(now.position(), List.of(), texts, Set.of(), null)));
  }

  Uni<Branching.Outcome> copy(String sourceId, Branching.Fork fork) {
    ThreadStore.Write start = fork.start();
    String branchId = fork.branch().id();
    Map<String, String> texts = new HashMap<>(start.results());
    // A store knows a message's id for a repeat only if it has been posted.
    Uni<?> posted =
        Multi.createFrom()
            .iterable(start.consumed())
            .call(id -> store.post(branchId, new ThreadStore.Letter(id, "{}"), Integer.MAX_VALUE))
            .collect()
            .last();
    Uni<?> results =
        Multi.createFrom()
            .iterable(fork.handles())
            .call(
                handle ->
                    store
                        .result(sourceId, handle)
                        .invoke(text -> text.ifPresent(whole -> texts.put(handle, whole))))
            .collect()
            .last();
    Uni<ThreadStore.Write> whole =
        results
            .call(() -> posted)
            .chain(() -> store.read(sourceId, 0, Math.toIntExact(start.expected())))
            .map(
                shared ->
                    new ThreadStore.Write(
                        0,
                        Stream.concat(shared.stream(), start.entries().stream()).toList(),
                        texts,
                        start.consumed(),
                        start.snapshot()));
    return store
        .create(fork.branch())
        .chain(
            stored ->
                stored.equals(fork.branch())
                    ? writeOnce(branchId, whole)
                    : Uni.createFrom().item(false))
        .map(made -> made ? Branching.Outcome.MADE : Branching.Outcome.ID_TAKEN);
  }

  /** Takes the lease for one write, which is prepared under it. False if it cannot be had. */
  private Uni<Boolean> writeOnce(String threadId, Uni<ThreadStore.Write> write) {
    return store
        .acquire(threadId, BRIEF_LEASE)
        .call(
            lease ->
                lease.isEmpty()
                    ? Uni.createFrom().voidItem()
                    : write
                        .chain(ready -> store.append(lease.get(), ready))
                        .chain(() -> store.abandon(lease.get())))
        .map(Optional::isPresent);
  }
}
