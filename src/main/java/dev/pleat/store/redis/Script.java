package dev.pleat.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pleat.text.Bundled;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A Lua script. It is run by its digest, and its source is sent only if the server lacks it. */
final class Script {
  private final String source;
  private final String digest;

  /** Joins files under {@code lua/} into one script. */
  Script(String... files) {
    this.source = Stream.of(files).map(file -> Bundled.text("lua/" + file)).collect(joining("\n"));
    try {
      this.digest =
          HexFormat.of()
              .formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  Uni<Response> run(Link link, List<String> keys, Object... arguments) {
    return link.send(Command.EVALSHA, call(digest, keys, arguments))
        .onFailure(RedisFailure::isUnknownScript)
        .recoverWithUni(() -> link.send(Command.EVAL, call(source, keys, arguments)));
  }

  private static Object[] call(String script, List<String> keys, Object[] arguments) {
    List<Object> all = new ArrayList<>(List.of(script, keys.size()));
    all.addAll(keys);
    Collections.addAll(all, arguments);
    return all.toArray();
  }
}
