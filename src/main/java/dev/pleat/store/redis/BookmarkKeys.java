package dev.pleat.store.redis;

import dev.pleat.thread.Bookmarks;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Bookmarks in Redis: a list for each key, and one sorted set of the threads that expire. */
record BookmarkKeys(Link link) implements Bookmarks {
  private static final String PREFIX = "pleat:bookmark:";
  private static final String EXPIRIES = "pleat:expiries";
  private static final Script ADD = new Script("bookmark/add.lua");
  private static final Script EXPIRE = new Script("bookmark/expire.lua");
  private static final Script OLDER = new Script("listing/older.lua");

  @Override
  public Uni<Void> add(String key, String value, Duration life) {
    return ADD.run(link, List.of(PREFIX + key), value, KEPT, life.toMillis()).replaceWithVoid();
  }

  @Override
  public Uni<List<String>> find(String key) {
    return link.send(Command.LRANGE, PREFIX + key, 0, -1).map(BookmarkKeys::texts);
  }

  @Override
  public Uni<Void> expireAfter(String threadId, Duration life) {
    return EXPIRE
        .run(link, List.of(EXPIRIES), threadId, TimeUnit.MICROSECONDS.convert(life))
        .replaceWithVoid();
  }

  @Override
  public Uni<List<String>> expired(int limit) {
    return OLDER.run(link, List.of(EXPIRIES), 0, limit).map(reply -> texts(reply.get(1)));
  }

  @Override
  public Uni<Void> forget(String threadId) {
    return link.send(Command.ZREM, EXPIRIES, threadId).replaceWithVoid();
  }

  private static List<String> texts(Response array) {
    return ThreadKeys.items(array).map(Response::toString).toList();
  }
}
