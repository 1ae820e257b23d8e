package dev.pleat.store.redis;

import io.smallrye.mutiny.CompositeException;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Redis;
import io.vertx.mutiny.redis.client.RedisConnection;
import io.vertx.mutiny.redis.client.Request;
import io.vertx.mutiny.redis.client.Response;
import io.vertx.redis.client.RedisOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/**
 * One connection to each Redis node, which all runs share. Commands are pipelined, so none waits
 * for a pool.
 *
 * <p>A command that Redis cannot have run is sent again, on a new connection, for a few seconds.
 * One that was in flight when the connection broke fails, because it may have run.
 */
final class Link implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(100);

  private static final Pattern NOT_RUN =
      Pattern.compile("^Connection is closed|^(LOADING|MASTERDOWN) |READONLY You can't write");
  private static final Pattern REFUSED =
      Pattern.compile(
          "^(ERR|NOSCRIPT|NOPERM|OOM|MISCONF|NOREPLICAS|BUSY|WRONGTYPE) |queue is full");

  private final Vertx vertx;
  private final RedisOptions options;
  private volatile Line line;
  private volatile boolean closed;

  Link(Vertx vertx, RedisOptions options) {
    this.vertx = vertx;
    this.options = options;
    this.line = new Line(Uni.createFrom().voidItem());
  }

  /** Asks the named servers whether they are standalone, sentinels or a cluster. */
  static Uni<RedisOptions> discover(Vertx vertx, RedisAddress address) {
    List<Uni<String>> modes = address.servers().stream().map(one -> modeOf(vertx, one)).toList();
    return Uni.join()
        .first(modes)
        .withItem()
        .onFailure(CompositeException.class)
        .transform(all -> all.getCauses().get(0))
        .map(address::inMode);
  }

  private static Uni<String> modeOf(Vertx vertx, RedisOptions server) {
    return Uni.createFrom()
        .item(() -> new Link(vertx, server))
        .chain(link -> link.send(Command.HELLO, 3).eventually(link::close))
        .map(hello -> hello.get("mode").toString());
  }

  /** Gives the reply, or null for Redis's nil. Fails with {@link RedisFailure}. */
  Uni<Response> send(Command command, Object... arguments) {
    Request request = Request.cmd(command, Stream.of(arguments).map(Object::toString).toArray());
    return Uni.createFrom().deferred(() -> send(request, System.nanoTime() + PATIENCE.toNanos()));
  }

  private Uni<Response> send(Request request, long deadline) {
    return Uni.createFrom()
        .deferred(() -> line.send(request))
        .onFailure(RedisFailure.class)
        .retry()
        .until(
            failure ->
                ((RedisFailure) failure).harmless() && !closed && System.nanoTime() - deadline < 0);
  }

  /** The current connection. Use it only on a link that nothing else shares. */
  Uni<RedisConnection> connection() {
    return line.connection;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    line.close();
  }

  private void replace(Line broken) {
    synchronized (this) {
      if (line == broken && !closed) {
        line = new Line(Uni.createFrom().voidItem().onItem().delayIt().by(PAUSE));
      }
    }
    broken.close();
  }

  /** A client is used for one connection only, so that nothing stale outlives a failover. */
  private final class Line {
    private final Redis client = Redis.createClient(vertx, options);
    private final AtomicBoolean open = new AtomicBoolean(true);
    private final Uni<RedisConnection> connection;

    Line(Uni<Void> start) {
      connection =
          start
              .chain(() -> client.connect())
              .ifNoItem()
              .after(PATIENCE)
              .failWith(Link::silence)
              .invoke(made -> made.exceptionHandler(failure -> replace(this)))
              .onFailure()
              .transform(failure -> broken(failure, !isMisconfiguration(failure)))
              .memoize()
              .indefinitely();
    }

    Uni<Response> send(Request request) {
      return connection.chain(
          made ->
              made.send(request)
                  .ifNoItem()
                  .after(LONGEST_SILENCE)
                  .failWith(Link::silence)
                  .onFailure()
                  .transform(this::explain));
    }

    private RedisFailure explain(Throwable failure) {
      String message = String.valueOf(failure.getMessage());
      if (NOT_RUN.matcher(message).find()) {
        return broken(failure, true);
      }
      return REFUSED.matcher(message).find()
          ? new RedisFailure(failure, false)
          : broken(failure, false);
    }

    private RedisFailure broken(Throwable failure, boolean harmless) {
      replace(this);
      return new RedisFailure(failure, harmless);
    }

    void close() {
      if (open.getAndSet(false)) {
        client.close();
      }
    }
  }

  private static boolean isMisconfiguration(Throwable failure) {
    return failure instanceof SSLHandshakeException
        || String.valueOf(failure.getMessage()).startsWith("WRONGPASS");
  }

  private static Throwable silence() {
    return new IOException("no answer in time");
  }
}
