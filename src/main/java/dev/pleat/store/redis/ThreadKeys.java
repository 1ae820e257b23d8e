package dev.pleat.store.redis;

import dev.pleat.json.Json;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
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

  Uni<List<String>> list(String threadId, String part) {
    return link.send(Command.LRANGE, key(threadId, part), 0, -1)
        .map(all -> items(all).map(Response::toString).toList());
  }

  Uni<Long> length(String threadId, String part, String field) {
    return link.send(Command.HSTRLEN, key(threadId, part), field).map(Response::toLong);
  }

  /** Absent if the stream begins later, as a branch's does. */
  Uni<Optional<List<String>>> entries(String threadId, long after, int limit) {
    if (limit == 0) {
      return Uni.createFrom().item(Optional.of(List.of()));
    }
    return link.send(Command.XRANGE, key(threadId, "log"), after + "-1", "+", "COUNT", limit)
        .map(
            range ->
                range.size() > 0 && !range.get(0).get(0).toString().equals(after + 1 + "-0")
                    ? Optional.empty()
                    : Optional.of(
                        items(range).map(entry -> entry.get(1).get(1).toString()).toList()));
  }

  /** Epochs start at random, so that those of a deleted thread of the same id do not recur. */
  static long firstEpoch() {
    return ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2);
  }

  /** A script's arguments, followed by a write in the form that the prelude reads. */
  static Object[] withWrite(ThreadStore.Write write, Object... first) {
    List<Object> arguments = new ArrayList<>(List.of(first));
    List<String> snapshot = Stream.ofNullable(write.snapshot()).toList();
    for (Collection<String> list :
        List.of(write.entries(), pairs(write.results()), write.consumed(), snapshot)) {
      arguments.add(list.size());
      arguments.addAll(list);
    }
    return arguments.toArray();
  }

  static List<String> pairs(Map<String, String> texts) {
    return texts.entrySet().stream()
        .flatMap(text -> Stream.of(text.getKey(), text.getValue()))
        .toList();
  }

  static Stream<Response> items(Response array) {
    return IntStream.range(0, array.size()).mapToObj(array::get);
  }

  private static String key(String threadId, String part) {
    return "pleat:{" + threadId + "}:" + part;
  }
}
