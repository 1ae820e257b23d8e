package dev.pleat.app;

import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.store.embedded.EmbeddedThreadStore;
import dev.pleat.store.redis.RedisAddress;
import dev.pleat.store.redis.RedisThreadStore;
import dev.pleat.thread.ThreadStore;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.vertx.mutiny.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Opens the stores that the settings name, and closes them when the server stops. */
@Singleton
class StorageWiring {
  private static final int BEFORE_OTHERS = 1_000;
  private static final int AFTER_OTHERS = 10_000;

  private final StorageSettings settings;
  private final List<Database> databases = new CopyOnWriteArrayList<>();
  private volatile @Nullable RedisThreadStore redis;
  private @Nullable DataDirectory directory;

  StorageWiring(StorageSettings settings) {
    this.settings = settings;
  }

  @Singleton
  ThreadStore threads(Vertx vertx) {
    return settings
        .redisUrl()
        .map(url -> opening("PLEAT_REDIS_URL", () -> redis(vertx, url)))
        .orElseGet(() -> new EmbeddedThreadStore(sqlite(DataDirectory.THREADS)));
  }

  @Singleton
  Database database() {
    return settings
        .databaseUrl()
        .map(url -> opening("PLEAT_DATABASE_URL", () -> answering(Database.postgres(url))))
        .orElseGet(() -> sqlite(DataDirectory.DATA));
  }

  /** Asks for both stores, so that a wrong setting stops the start and not a user's request. */
  void start(
      @Observes @Priority(BEFORE_OTHERS) StartupEvent event, ThreadStore threads, Database data) {
    Logger.getLogger(StorageWiring.class)
        .infof(
            "Threads are in %s, and other data is in %s",
            threads instanceof RedisThreadStore ? "Redis" : "SQLite",
            data.dialect() == Dialect.POSTGRESQL ? "PostgreSQL" : "SQLite");
  }

  /** The Redis client must close while Vert.x still runs. */
  void stop(@Observes @Priority(AFTER_OTHERS) ShutdownEvent event) {
    Optional.ofNullable(redis).ifPresent(RedisThreadStore::close);
  }

  @PreDestroy
  synchronized void close() {
    databases.forEach(Database::close);
    if (directory != null) {
      directory.close();
    }
  }

  private ThreadStore redis(Vertx vertx, String url) {
    RedisAddress address = new RedisAddress(url, settings.redisCaFile());
    redis = RedisThreadStore.connect(vertx, address).await().indefinitely();
    return redis;
  }

  private synchronized Database sqlite(String file) {
    if (directory == null) {
      directory = DataDirectory.claim(settings.dataDir());
    }
    Database database = directory.open(file);
    return opening("PLEAT_DATA_DIR", () -> answering(database));
  }

  private Database answering(Database database) {
    databases.add(database);
    database.ping();
    return database;
  }

  private static <T> T opening(String setting, Supplier<T> store) {
    try {
      return store.get();
    } catch (RuntimeException e) {
      throw new StartupProblem("Check " + setting + ". " + e.getMessage());
    }
  }
}
