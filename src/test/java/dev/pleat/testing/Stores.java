package dev.pleat.testing;

import dev.pleat.sql.Dialect;
import dev.pleat.store.embedded.EmbeddedThreadStore;
import dev.pleat.store.redis.RedisAddress;
import dev.pleat.store.redis.RedisThreadStore;
import dev.pleat.thread.Fenced;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.core.Vertx;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Thread stores on real parts, for tests that run in this JVM. */
public final class Stores {
  private static final Vertx VERTX = Vertx.vertx();

  private Stores() {}

  /** An empty store on a SQLite file of its own. */
  public static ThreadStore embedded() {
    return new EmbeddedThreadStore(Databases.fresh(Dialect.SQLITE));
  }

  /** One replica's store. Each call makes another replica, which hears the others' hints. */
  public static RedisThreadStore redis(RedisDeployment redis) {
    return redis(redis.settings());
  }

  /** The same, from the settings that a server would be given. */
  public static RedisThreadStore redis(Map<String, String> settings) {
    Optional<Path> authority =
        Optional.ofNullable(settings.get("PLEAT_REDIS_CA_FILE")).map(Path::of);
    RedisAddress address = new RedisAddress(settings.get("PLEAT_REDIS_URL"), authority);
    return done(RedisThreadStore.connect(VERTX, address));
  }

  /** Waits for a call's result. */
  public static <T> T done(Uni<T> call) {
    return call.await().atMost(Duration.ofMinutes(1));
  }

  /** A store on which about one append in so many fails, before or after it has been made. */
  public static ThreadStore crashing(ThreadStore store, Random random, int oneIn) {
    return (ThreadStore)
        Proxy.newProxyInstance(
            Stores.class.getClassLoader(),
            new Class<?>[] {ThreadStore.class},
            (proxy, method, arguments) -> {
              Object real = method.invoke(store, arguments);
              if (!method.getName().equals("append") || random.nextInt(oneIn) > 0) {
                return real;
              }
              Uni<?> crash = Uni.createFrom().failure(new Fenced("t"));
              return random.nextBoolean() ? crash : ((Uni<?>) real).chain(() -> crash);
            });
  }
}
