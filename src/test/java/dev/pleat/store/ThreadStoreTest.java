package dev.pleat.store;

import dev.pleat.store.redis.RedisThreadStore;
import dev.pleat.testing.RedisCluster;
import dev.pleat.testing.RedisDeployment;
import dev.pleat.testing.RedisSentinel;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Stores;
import dev.pleat.thread.ThreadStore;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds every kind of store to the one contract. */
@ParameterizedClass
@MethodSource("deployments")
class ThreadStoreTest {
  @Parameter Replicas replicas;

  /** Each is started when its turn comes, and closed after it. */
  static Stream<Replicas> deployments() {
    return Stream.<Supplier<Replicas>>of(
            Replicas::embedded,
            () -> Replicas.on("Redis", RedisServer.start()),
            () -> Replicas.on("Sentinel, with TLS and a password", RedisSentinel.start()),
            () -> Replicas.on("Cluster, with TLS and a password", RedisCluster.startSecure()))
        .map(Supplier::get);
  }

  @Nested
  class Catalogue extends CatalogueContract {
    Catalogue() {
      super(replicas.first(), replicas.second());
    }
  }

  @Nested
  class Work extends WorkContract {
    Work() {
      super(replicas.first(), replicas.second());
    }
  }

  @Nested
  class Log extends LogContract {
    Log() {
      super(replicas.first(), replicas.second());
    }
  }

  @Nested
  class Branches extends BranchContract {
    Branches() {
      super(replicas.first(), replicas.second());
    }
  }

  record Replicas(String name, ThreadStore first, ThreadStore second, List<Runnable> stops)
      implements AutoCloseable {
    static Replicas embedded() {
      ThreadStore store = Stores.embedded();
      return new Replicas("SQLite", store, store, List.of());
    }

    static Replicas on(String name, RedisDeployment redis) {
      RedisThreadStore first = Stores.redis(redis);
      RedisThreadStore second = Stores.redis(redis);
      return new Replicas(name, first, second, List.of(first::close, second::close, redis::close));
    }

    @Override
    public void close() {
      stops.forEach(Runnable::run);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
