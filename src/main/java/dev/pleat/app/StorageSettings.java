package dev.pleat.app;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.Optional;

/** Where data is kept, and for how long. */
@ConfigMapping(prefix = "pleat")
public interface StorageSettings {
  /** The folder of the SQLite files. It is not touched if Redis and PostgreSQL hold everything. */
  @WithDefault("data")
  Path dataDir();

  /** Puts threads in Redis: one server, or sentinels or cluster nodes with commas between. */
  Optional<String> redisUrl();

  /** A PEM file of the certificates to trust for Redis, in place of the system's. */
  Optional<Path> redisCaFile();

  /** Puts all SQL data in PostgreSQL. */
  Optional<String> databaseUrl();

  /** How long after its last input a thread is deleted, such as {@code 90d}. Without it, never. */
  Optional<String> threadRetention();

  /** The same for a caller's own thread at the gateway, and for every bookmark. */
  @WithDefault("7d")
  String gatewayRetention();
}
