package dev.pleat.app;

import static dev.pleat.testing.Stores.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pleat.sql.Database;
import dev.pleat.store.redis.RedisThreadStore;
import dev.pleat.testing.Databases;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Stores;
import dev.pleat.thread.ThreadInfo;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server on each kind of storage. */
class StorageIT {
  @TempDir Path folder;

  @Test
  void onRedisAndPostgresThereIsNoDataDirectoryAndReadinessFollowsRedis() {
    Path unused = folder.resolve("unused");
    try (RedisServer redis = RedisServer.startSecure();
        RedisThreadStore store = Stores.redis(redis)) {
      Map<String, String> settings = new HashMap<>(redis.settings());
      settings.put("PLEAT_DATABASE_URL", Databases.freshPostgresUrl());
      settings.put("PLEAT_THREAD_RETENTION", "1s");
      done(store.create(new ThreadInfo("old", "agent", "local", "", Instant.EPOCH)));

      try (PleatServer server = PleatServer.start(unused, settings)) {
        await().atMost(Duration.ofMinutes(1)).until(() -> done(store.find("old")).isEmpty());
        assertThat(server.send("PUT", "/v1/facts/city", "\"Leeds\"").statusCode()).isEqualTo(200);

        redis.kill();
        assertThat(server.get("/q/health/ready").statusCode()).isEqualTo(503);
        assertThat(server.get("/q/health/live").statusCode()).isEqualTo(200);
        redis.restart();
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> server.get("/q/health/ready").statusCode() == 200);

        assertThat(unused).doesNotExist();
        assertThat(server.log()).doesNotContain("s3cret");
      }
    }
  }

  @Test
  void aDataDirectoryServesOneProcessAndItsBackupAnother() throws IOException {
    Path data = folder.resolve("my data");
    try (PleatServer first = PleatServer.start(data, Map.of())) {
      first.send("PUT", "/v1/facts/city", "\"Leeds\"");

      assertRefused(data, Map.of(), "Another Pleat process is using the data directory");
      Backup.copy(data, folder.resolve("backup"));
    }

    try (PleatServer restored = PleatServer.start(folder.resolve("backup"), Map.of())) {
      assertThat(restored.json("/v1/facts/city").path("value").asText()).isEqualTo("Leeds");
    }
    try (Database database = Database.sqlite(data.resolve(DataDirectory.DATA))) {
      database.change(sql -> sql.update("UPDATE schema_versions SET version = 999"));
    }
    assertRefused(data, Map.of(), "from a newer Pleat");
  }

  @Test
  void aWrongDatabasePasswordStopsTheStartInPlainWords() {
    String url = Databases.freshPostgresUrl().replace("s3cret", "guess");

    assertRefused(folder, Map.of("PLEAT_DATABASE_URL", url), "password authentication failed");
  }

  @Test
  void aPortInUseStopsTheStartInPlainWords() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = String.valueOf(taken.getLocalPort());

      assertRefused(folder, Map.of("QUARKUS_HTTP_PORT", port), "its port is in use");
    }
  }

  @Test
  void anAbsentRedisStopsTheStartInPlainWords() {
    String url = "redis://127.0.0.1:" + PleatServer.freePort();

    assertRefused(folder, Map.of("PLEAT_REDIS_URL", url), "Redis failed: Connection refused");
  }

  private static void assertRefused(Path data, Map<String, String> settings, String words) {
    try (PleatServer server = PleatServer.launch(List.of("serve"), data, settings)) {
      assertThat(server.exitCode()).isNotZero();
      assertThat(server.log()).contains(words).doesNotContain("\tat ", "guess");
    }
  }
}
