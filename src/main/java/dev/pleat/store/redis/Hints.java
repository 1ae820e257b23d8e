package dev.pleat.store.redis;

import dev.pleat.thread.ThreadStore.Hint;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.MultiEmitter;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Request;
import io.vertx.mutiny.redis.client.Response;
import io.vertx.redis.client.RedisOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The channel on which replicas tell each other what changed. A message is "origin kind thread".
 *
 * <p>A dead subscription looks just like a quiet one. So a listener publishes a heartbeat on the
 * command connection, and subscribes again when it stops receiving messages.
 */
final class Hints {
  private static final Duration BEAT = Duration.ofSeconds(2);
  private static final Duration LONGEST_SILENCE = BEAT.multipliedBy(3);
  private static final Duration PAUSE = Duration.ofMillis(200);

  private final String origin = UUID.randomUUID().toString().substring(0, 13);
  private final Vertx vertx;
  private final RedisOptions options;
  private final Link commands;
  private final String channel;
  private volatile boolean closed;

  /**
   * All databases of a Redis server share its channels, so the channel's name includes the
   * database.
   */
  Hints(Vertx vertx, RedisOptions options, Link commands, int database) {
    this.vertx = vertx;
    this.options = options;
    this.commands = commands;
    this.channel = "pleat:hints:" + database;
  }

  String channel() {
    return channel;
  }

  String toOthers(Hint.Kind kind, String threadId) {
    return origin + " " + kind + " " + threadId;
  }

  String toAll(Hint.Kind kind, String threadId) {
    return "- " + kind + " " + threadId;
  }

  Multi<Hint> listen() {
    return Multi.createFrom()
        .<Response>emitter(this::subscribe)
        .ifNoItem()
        .after(LONGEST_SILENCE)
        .fail()
        .onFailure()
        .call(() -> Uni.createFrom().voidItem().onItem().delayIt().by(PAUSE))
        .onFailure()
        .retry()
        .indefinitely()
        .onItem()
        .transformToIterable(push -> read(push).stream().toList());
  }

  /** Stops listeners from subscribing again, which they would otherwise try for ever. */
  void close() {
    closed = true;
  }

  private void subscribe(MultiEmitter<? super Response> listener) {
    if (closed) {
      return;
    }
    Link own = new Link(vertx, options);
    long beats = vertx.setPeriodic(BEAT.toMillis(), timer -> beat());
    listener.onTermination(
        () -> {
          vertx.cancelTimer(beats);
          own.close();
        });
    own.connection()
        .invoke(open -> open.handler(listener::emit))
        .invoke(open -> open.endHandler(() -> end(listener, new IOException("disconnected"))))
        .chain(open -> open.send(Request.cmd(Command.SUBSCRIBE).arg(channel)))
        .subscribe()
        .with(sent -> {}, failure -> end(listener, failure));
  }

  private static void end(MultiEmitter<?> listener, Throwable reason) {
    if (!listener.isCancelled()) {
      listener.fail(reason);
    }
  }

  private void beat() {
    commands.send(Command.PUBLISH, channel, "beat").subscribe().with(sent -> {}, unheard -> {});
  }

  private Optional<Hint> read(Response push) {
    if (push.get(0).toString().equals("subscribe")) {
      return Optional.of(new Hint(Hint.Kind.MISSED, ""));
    }
    String[] words = push.get(2).toString().split(" ", 3);
    if (words.length < 3 || words[0].equals(origin)) {
      return Optional.empty();
    }
    return Stream.of(Hint.Kind.values())
        .filter(kind -> kind.name().equals(words[1]))
        .map(kind -> new Hint(kind, words[2]))
        .findFirst();
  }
}
