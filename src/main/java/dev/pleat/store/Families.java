package dev.pleat.store;

import dev.pleat.json.Json;
import dev.pleat.thread.Branching;
import dev.pleat.thread.Family;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Outcome;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Lets branches share entries and results. Relatives may be on different nodes of a cluster, so no
 * step touches two threads: text is copied first, and then one compare-and-set of the family's
 * record makes the change.
 *
 * <p>A thread that is deleted hands what it shares to one heir. So no text is stored twice, and
 * none outlives the last thread that shows it.
 */
public final class Families implements Branching {
  // Kept among a branch's results.
  private static final String PRIVATE = "#family:";
  private static final String SHARED_HANDLES = PRIVATE + "handles";
  private static final String INHERITED_PAGE = PRIVATE + "entries:";

  /** How many inherited entries are stored under one key. It is part of the stored format. */
  private static final int PAGE = 200;

  private final ThreadStore store;
  private final FamilyRecords records;

  public Families(ThreadStore store, FamilyRecords records) {
    this.store = store;
    this.records = records;
  }

  /** A family's record as it was read. It is first written when the first branch joins. */
  private record Seen(String id, String text, Family family) {}

  @Override
  public Uni<Outcome> fork(ThreadInfo source, Fork fork) {
    ThreadStore.Write start = fork.start();
    Map<String, String> texts = new HashMap<>(start.results());
    texts.put(SHARED_HANDLES, String.join("\n", fork.handles()));
    ThreadStore.Write write =
        new ThreadStore.Write(
            start.expected(), start.entries(), texts, start.consumed(), start.snapshot());
    return records
        .join(source.id(), UUID.randomUUID().toString())
        .chain(
            familyId ->
                familyId.isEmpty()
                    ? item(Outcome.NO_SOURCE)
                    : records
                        .start(fork.branch(), familyId.get(), write)
                        .chain(
                            made ->
                                made
                                    ? enrol(source, fork, familyId.get())
                                    : item(Outcome.ID_TAKEN)));
  }

  /** Adds a branch to the record, and takes it back if its source was deleted meanwhile. */
  private Uni<Outcome> enrol(ThreadInfo source, Fork fork, String familyId) {
    String branchId = fork.branch().id();
    Uni<Boolean> added =
        retrying(
            () ->
                load(familyId, source.id())
                    .chain(
                        seen ->
                            seen.family().find(source.id()).isEmpty()
                                ? item(Optional.of(false))
                                : swap(
                                    seen,
                                    seen.family()
                                        .with(
                                            branchId,
                                            source.id(),
                                            fork.start().expected(),
                                            fork.turn(),
                                            fork.alias()))));
    return added
        .chain(
            joined ->
                store.find(source.id()).map(found -> joined && found.equals(Optional.of(source))))
        .chain(
            whole ->
                whole ? item(Outcome.MADE) : store.delete(branchId).replaceWith(Outcome.NO_SOURCE))
        .onFailure()
        .call(() -> store.delete(branchId));
  }

  @Override
  public Uni<Family> familyOf(String threadId) {
    return through(threadId, Family.of(threadId), Families::item);
  }

  @Override
  public Uni<Boolean> keep(String threadId, Map<String, String> texts) {
    return records.keep(threadId, texts);
  }

  /** See {@link ThreadStore#read}. Entries of a thread's own cost no further read. */
  public Uni<List<String>> read(String threadId, long after, int limit) {
    return records
        .ownEntries(threadId, after, limit)
        .chain(
            own ->
                own.isPresent()
                    ? item(own.get())
                    : through(
                        threadId, List.of(), family -> entries(family, threadId, after, limit)));
  }

  /** See {@link ThreadStore#result}. */
  public Uni<Optional<String>> result(String threadId, String handle) {
    if (handle.startsWith(PRIVATE)) {
      return item(Optional.empty());
    }
    return records
        .ownResult(threadId, handle)
        .chain(
            own ->
                own.isPresent()
                    ? item(own)
                    : sharedHandles(threadId)
                        .chain(
                            shared ->
                                shared.contains(handle)
                                    ? through(
                                        threadId,
                                        Optional.empty(),
                                        family -> nearest(family, threadId, handle))
                                    : item(own)));
  }

  /**
   * Takes a thread out of its family, with no harm to the others.
   *
   * @param removal deletes the thread itself
   */
  public Uni<Void> leave(String threadId, Uni<?> removal) {
    return records
        .familyId(threadId)
        .chain(
            familyId ->
                familyId.isEmpty()
                    ? removal.replaceWithVoid()
                    : retrying(
                            () ->
                                load(familyId.get(), threadId)
                                    .chain(seen -> withdraw(threadId, seen)))
                        .call(() -> removal)
                        .call(
                            () ->
                                records.swap(familyId.get(), Json.write(new Family(List.of())), ""))
                        .replaceWithVoid());
  }

  private Uni<Optional<Boolean>> withdraw(String threadId, Seen seen) {
    Family family = seen.family();
    Optional<Family.Member> leaving = family.find(threadId);
    if (leaving.isEmpty()) {
      return item(Optional.of(true));
    }
    Optional<Family.Member> heir = family.heir(threadId);
    if (heir.isEmpty()) {
      return swap(seen, family.without(leaving.get()));
    }
    return bequeath(family, leaving.get(), heir.get())
        .chain(() -> swap(seen, family.without(leaving.get())));
  }

  /** Copies one text at a time, so that a long thread is never in memory. It can be repeated. */
  private Uni<Void> bequeath(Family family, Family.Member leaving, Family.Member heir) {
    Multi<Map<String, String>> pages =
        Multi.createFrom()
            .items(LongStream.rangeClosed(leaving.base() / PAGE, (heir.base() - 1) / PAGE).boxed())
            .onItem()
            .transformToUniAndConcatenate(
                page ->
                    entries(
                            family,
                            heir.id(),
                            page * PAGE,
                            (int) Math.min(PAGE, heir.forkedAt() - page * PAGE))
                        .map(
                            texts ->
                                texts.size() < Math.min(PAGE, heir.forkedAt() - page * PAGE)
                                    ? Map.of()
                                    : Map.of(INHERITED_PAGE + page, String.join("\n", texts))));
    Multi<Map<String, String>> results =
        sharedHandles(heir.id())
            .onItem()
            .transformToMulti(handles -> Multi.createFrom().iterable(handles))
            .onItem()
            .transformToUniAndConcatenate(
                handle ->
                    records
                        .ownResult(leaving.id(), handle)
                        .map(text -> text.map(whole -> Map.of(handle, whole)).orElse(Map.of())));
    return Multi.createBy()
        .concatenating()
        .streams(pages, results)
        .filter(texts -> !texts.isEmpty())
        .call(texts -> records.keep(heir.id(), texts))
        .onItem()
        .ignoreAsUni();
  }

  private Uni<List<String>> entries(Family family, String threadId, long after, int limit) {
    Family.Member holder = family.holder(threadId, after + 1);
    int most = (int) Math.min(limit, family.lastHeld(threadId, holder) - after);
    if (after >= holder.forkedAt() && holder.id().equals(threadId)) {
      return held(holder, after, most);
    }
    return held(holder, after, most)
        .chain(
            first ->
                first.isEmpty() || first.size() == limit
                    ? item(first)
                    : entries(family, threadId, after + first.size(), limit - first.size())
                        .map(rest -> Stream.concat(first.stream(), rest.stream()).toList()));
  }

  /** Entries from a member's own log, or from one page of those that it inherited. */
  private Uni<List<String>> held(Family.Member holder, long after, int limit) {
    if (after >= holder.forkedAt()) {
      return records.ownEntries(holder.id(), after, limit).map(own -> own.orElse(List.of()));
    }
    return records
        .ownResult(holder.id(), INHERITED_PAGE + after / PAGE)
        .map(page -> page.orElse("").lines().skip(after % PAGE).limit(limit).toList());
  }

  /** No handle is made twice in one log, so the nearest ancestor that has it has the right text. */
  private Uni<Optional<String>> nearest(Family family, String threadId, String handle) {
    String parent = family.find(threadId).orElseThrow().parent();
    return records
        .ownResult(threadId, handle)
        .chain(
            text ->
                text.isPresent() || parent == null ? item(text) : nearest(family, parent, handle));
  }

  private Uni<List<String>> sharedHandles(String threadId) {
    return records
        .ownResult(threadId, SHARED_HANDLES)
        .map(text -> text.orElse("").lines().toList());
  }

  /**
   * Reads through a thread's family, and again if that changed meanwhile: a relative may have been
   * deleted, and its id taken by another user.
   */
  private <T> Uni<T> through(String threadId, T alone, Function<Family, Uni<T>> reading) {
    return records
        .familyId(threadId)
        .chain(
            familyId ->
                familyId.isEmpty()
                    ? item(alone)
                    : retrying(
                        () ->
                            load(familyId.get(), threadId)
                                .chain(
                                    seen ->
                                        seen.family().find(threadId).isEmpty()
                                            ? item(Optional.of(alone))
                                            : reading
                                                .apply(seen.family())
                                                .chain(
                                                    read ->
                                                        records
                                                            .family(seen.id())
                                                            .map(
                                                                now ->
                                                                    Optional.of(read)
                                                                        .filter(
                                                                            any ->
                                                                                now.equals(
                                                                                    seen
                                                                                        .text())))))));
  }

  private Uni<Seen> load(String familyId, String founder) {
    return records
        .family(familyId)
        .map(
            text ->
                new Seen(
                    familyId,
                    text,
                    text.isEmpty() ? Family.of(founder) : Json.read(text, Family.class)));
  }

  /** Empty if the record has changed since it was seen. */
  private Uni<Optional<Boolean>> swap(Seen seen, Family next) {
    return records
        .swap(seen.id(), seen.text(), Json.write(next))
        .map(made -> made ? Optional.of(true) : Optional.empty());
  }

  /** A try comes to nothing only if another change has succeeded, so the family makes progress. */
  private static <T> Uni<T> retrying(Supplier<Uni<Optional<T>>> attempt) {
    return Uni.createFrom()
        .deferred(attempt::get)
        .repeat()
        .whilst(Optional::isEmpty)
        .collect()
        .last()
        .map(Optional::orElseThrow);
  }

  private static <T> Uni<T> item(T value) {
    return Uni.createFrom().item(value);
  }
}
