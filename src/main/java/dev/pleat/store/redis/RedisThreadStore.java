package dev.pleat.store.redis;

import static dev.pleat.store.redis.ThreadKeys.items;
import static dev.pleat.store.redis.ThreadKeys.outcome;

import dev.pleat.json.Json;
import dev.pleat.store.Families;
import dev.pleat.store.redis.Listings.Place;
import dev.pleat.thread.Bookmarks;
import dev.pleat.thread.Branching;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.Lease;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import io.vertx.redis.client.RedisOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Threads in Redis. Each change to a thread is one script, and leases run on Redis's clock. */
public final class RedisThreadStore implements ThreadStore, AutoCloseable {
  private static final String FORMAT_KEY = "pleat:format";
  private static final int FORMAT = 1;

  private final Link link;
  private final ThreadKeys threads;
  private final DueIndex due;
  private final Listings listings;
  private final Hints hints;
  private final Families families;

  private RedisThreadStore(Vertx vertx, RedisOptions options, int database) {
    this.link = new Link(vertx, options);
    this.threads = new ThreadKeys(link);
    this.due = new DueIndex(link, threads);
    this.listings = new Listings(link, threads);
    this.hints = new Hints(vertx, options, link, database);
    this.families = new Families(this, new FamilyKeys(link, threads, listings));
  }

  /** Fails if Redis cannot be reached, or holds the data of a newer release. */
  public static Uni<RedisThreadStore> connect(Vertx vertx, RedisAddress address) {
    return Link.discover(vertx, address)
        .map(options -> new RedisThreadStore(vertx, options, address.database()))
        .call(store -> store.checkFormat().onFailure().invoke(store::close));
  }

  private Uni<Response> checkFormat() {
    return link.send(Command.SETNX, FORMAT_KEY, FORMAT)
        .chain(() -> link.send(Command.GET, FORMAT_KEY))
        .invoke(
            format -> {
              if (format.toInteger() > FORMAT) {
                throw new IllegalStateException(
                    "The threads in Redis are from a newer Pleat (format %s; this release reads up to %d). Upgrade Pleat to open them."
                        .formatted(format, FORMAT));
              }
            });
  }

  /** A Redis that is out of memory, or cannot save to its disk, still answers reads. */
  @Override
  public Uni<Void> checkReady() {
    return link.send(Command.SET, "pleat:probe", 1, "EX", 60).replaceWithVoid();
  }

  @Override
  public Uni<ThreadInfo> create(ThreadInfo thread) {

    return threads
        .run("create", thread.id(), Json.write(thread), thread.owner(), ThreadKeys.firstEpoch())
        .call(reply -> listings.put(Place.in(reply, thread.id())))
        .map(reply -> Json.read(reply.get(0).toString(), ThreadInfo.class));
  }

  @Override
  public Uni<Optional<ThreadInfo>> find(String threadId) {
    return threads.info(threadId);
  }

  @Override
  public Uni<Page<ThreadInfo>> list(String owner, int offset, int limit) {
    return listings.page(owner, offset, limit);
  }

  @Override
  public Uni<Void> delete(String threadId) {
    String hint = hints.toOthers(Hint.Kind.DELETED, threadId);
    return threads
        .run("delete", threadId, hints.channel(), hint, "false")
        .chain(reply -> afterDelete(threadId, hint, reply));
  }

  private Uni<Void> afterDelete(String threadId, String hint, Response reply) {
    return switch (outcome(reply)) {
      case "DELETED" -> unlist(threadId, reply);
      case "RELATED" ->
          families.leave(
              threadId,
              Uni.createFrom()
                  .deferred(
                      () ->
                          threads
                              .run("delete", threadId, hints.channel(), hint, "true")
                              .chain(again -> afterDelete(threadId, hint, again))));
      default -> done();
    };
  }

  @Override
  public Uni<Integer> expire(Duration age, int limit) {
    return listings
        .olderThan(age, limit)
        .onItem()
        .transformToMulti(
            old ->
                Multi.createFrom()
                    .iterable(old.threadIds())
                    .onItem()
                    .transformToUniAndConcatenate(threadId -> expire(threadId, old.cutoff())))
        .collect()
        .with(Collectors.summingInt(deleted -> deleted ? 1 : 0));
  }

  private Uni<Boolean> expire(String threadId, String cutoff) {
    String hint = hints.toAll(Hint.Kind.DELETED, threadId);
    return threads
        .run("delete", threadId, hints.channel(), hint, "false", cutoff)
        .chain(
            reply ->
                switch (outcome(reply)) {
                  case "SPARED" -> listings.put(Place.in(reply, threadId)).replaceWith(false);
                  case "NO_THREAD" -> listings.forget(threadId, cutoff).replaceWith(false);
                  default -> afterDelete(threadId, hint, reply).replaceWith(true);
                });
  }

  private Uni<Void> unlist(String threadId, Response deleted) {
    return listings
        .remove(Place.in(deleted, threadId))
        .chain(() -> due.remove(threadId, deleted.get(3).toString()));
  }

  @Override
  public Uni<Posted> post(String threadId, Letter letter, int maxWaiting) {
    String hint = hints.toOthers(Hint.Kind.INBOX, threadId);
    return due.entering(
            threadId,
            epoch ->
                threads.run(
                    "post",
                    threadId,
                    epoch,
                    letter.id(),
                    letter.body(),
                    maxWaiting,
                    hints.channel(),
                    hint))
        .call(reply -> reply.size() > 1 ? listings.put(Place.in(reply, threadId)) : done())
        .map(reply -> Posted.valueOf(outcome(reply)));
  }

  @Override
  public Uni<List<Letter>> inbox(String threadId) {
    return threads
        .run("inbox", threadId)
        .map(
            waiting ->
                items(waiting)
                    .map(letter -> new Letter(letter.get(0).toString(), letter.get(1).toString()))
                    .toList());
  }

  @Override
  public Uni<List<String>> inboxIds(String threadId) {
    return threads.list(threadId, "inbox");
  }

  @Override
  public Uni<Optional<String>> letter(String threadId, String id) {
    return threads.field(threadId, "letters", id).map(body -> body.filter(text -> !text.isEmpty()));
  }

  @Override
  public Uni<Optional<Lease>> acquire(String threadId, Duration time) {
    return Uni.createFrom()
        .item(() -> new Lease(threadId, UUID.randomUUID().toString()))
        .chain(lease -> acquire(lease, Math.max(1, time.toMillis())));
  }

  private Uni<Optional<Lease>> acquire(Lease lease, long millis) {
    String threadId = lease.threadId();
    return due.entering(
            threadId, epoch -> threads.run("acquire", threadId, epoch, lease.token(), millis))
        .map(reply -> outcome(reply).equals("ACQUIRED") ? Optional.of(lease) : Optional.empty());
  }

  @Override
  public Uni<Boolean> renew(Lease lease, Duration time) {
    return threads
        .run("renew", lease.threadId(), lease.token(), time.toMillis())
        .map(Response::toBoolean);
  }

  @Override
  public Uni<Boolean> release(Lease lease, Set<String> seen) {
    Object[] arguments = Stream.concat(Stream.of(lease.token()), seen.stream()).toArray();
    return threads
        .run("release", lease.threadId(), arguments)
        .call(
            reply ->
                outcome(reply).equals("RELEASED")
                    ? due.remove(lease.threadId(), reply.get(1).toString())
                    : done())
        .map(reply -> !outcome(reply).equals("LOOK_AGAIN"));
  }

  @Override
  public Uni<Void> abandon(Lease lease) {
    return threads.run("abandon", lease.threadId(), lease.token()).replaceWithVoid();
  }

  @Override
  public Uni<List<String>> unattended(int limit, Set<String> except) {
    return due.unattended(limit, except);
  }

  @Override
  public Uni<Void> append(Lease lease, Write write) {
    String hint = hints.toOthers(Hint.Kind.LOG, lease.threadId());
    return threads
        .run(
            "append",
            lease.threadId(),
            ThreadKeys.withWrite(write, lease.token(), write.expected(), hints.channel(), hint))
        .chain(
            written ->
                written.toBoolean()
                    ? done()
                    : Uni.createFrom().failure(new Fenced(lease.threadId())));
  }

  @Override
  public Uni<List<String>> read(String threadId, long after, int limit) {
    return families.read(threadId, after, limit);
  }

  @Override
  public Uni<Optional<String>> snapshot(String threadId) {
    return threads.field(threadId, "thread", "snapshot");
  }

  @Override
  public Uni<Optional<String>> result(String threadId, String handle) {
    return families.result(threadId, handle);
  }

  @Override
  public Uni<OptionalLong> resultSize(String threadId, String handle) {
    return threads
        .length(threadId, "results", handle)
        .map(size -> size == 0 ? OptionalLong.empty() : OptionalLong.of(size));
  }

  @Override
  public Uni<Boolean> buffer(Lease lease, long position, String text) {
    String hint = hints.toOthers(Hint.Kind.BUFFER, lease.threadId());
    return threads
        .run("buffer", lease.threadId(), lease.token(), position, text, hints.channel(), hint)
        .map(Response::toBoolean);
  }

  @Override
  public Uni<String> buffered(String threadId, long position) {
    return threads.run("buffered", threadId, position).map(Response::toString);
  }

  @Override
  public Multi<Hint> hints() {
    return hints.listen();
  }

  @Override
  public Bookmarks bookmarks() {
    return new BookmarkKeys(link);
  }

  @Override
  public Optional<Branching> branching() {
    return Optional.of(families);
  }

  @Override
  public void close() {
    hints.close();
    link.close();
  }

  private static Uni<Void> done() {
    return Uni.createFrom().voidItem();
  }
}
