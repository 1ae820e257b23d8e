package dev.pleat.store.redis;

import dev.pleat.json.Json;
import dev.pleat.thread.ThreadInfo;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The keys of each thread, and the scripts that work on them: see {@code lua/thread}. */
record ThreadKeys(Link link) {
  private static final List<String> PARTS =
      List.of("thread", "lease", "log", "inbox", "letters", "results", "buffer");
  private static final Map<String, Script> SCRIPTS = new ConcurrentHashMap<>();

  /** Runs the named script with all of the thread's keys. A script is loaded on its first use. */
  Uni<Response> run(String script, String threadId, Object... arguments) {
    List<String> keys = PARTS.stream().map(part -> key(threadId, part)).toList();
    return SCRIPTS
        .computeIfAbsent(
            "thread/" + script + ".lua", file -> new Script("thread/prelude.lua", file))
        .run(link, keys, arguments);
  }

  /** The word with which a script's reply begins. */
  static String outcome(Response reply) {
    return reply.get(0).toString();
  }

  Uni<Optional<ThreadInfo>> info(String threadId) {
    return field(threadId, "thread", "info")
        .map(info -> info.map(json -> Json.read(json, ThreadInfo.class)));
  }

  Uni<Optional<String>> field(String threadId, String part, String field) {
    return link.send(Command.HGET, key(threadId, part), field)
        .map(value -> Optional.ofNullable(value).map(Response::toString));
  }

  Uni<List<String>> entries(String threadId, long after, int limit) {
    if (limit == 0) {
      return Uni.createFrom().item(List.of());
    }
    return link.send(Command.XRANGE, key(threadId, "log"), after + "-1", "+", "COUNT", limit)
        .map(range -> items(range).map(entry -> entry.get(1).get(1).toString()).toList());
  }

  static Stream<Response> items(Response array) {
    return IntStream.range(0, array.size()).mapToObj(array::get);
  }

  private static String key(String threadId, String part) {
    return "pleat:{" + threadId + "}:" + part;
  }
}
