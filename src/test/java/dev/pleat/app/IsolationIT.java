package dev.pleat.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.sql.Database;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.ThreadClient;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One kind of trouble on a server leaves the rest of it working, and says what it is. */
class IsolationIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  @TempDir static Path data;
  private static RedisServer redis;
  private static PleatServer server;

  @BeforeAll
  static void start() {
    redis = RedisServer.start();
    Map<String, String> settings = new HashMap<>(redis.settings());
    settings.put("QUARKUS_THREAD_POOL_MAX_THREADS", "16");
    server = PleatServer.start(data, settings);
  }

  @AfterAll
  static void stop() {
    server.close();
    redis.close();
  }

  @Test
  void chatsFactsAndProbesDoNotWaitForALongWriteOrForTheRequestsBehindIt() {
    HttpRequest change =
        server
            .request("/v1/brand")
            .header("Content-Type", "application/json")
            .PUT(HttpRequest.BodyPublishers.ofString("{\"name\":\"Lanterns\"}"))
            .build();
    List<CompletableFuture<HttpResponse<String>>> answers;
    try (Database shop = Database.sqlite(data.resolve(DataDirectory.DATA))) {
      answers =
          shop.write(
              sql -> {
                sql.update("DELETE FROM brand");
                var waiting =
                    Stream.generate(
                            () -> HTTP.sendAsync(change, HttpResponse.BodyHandlers.ofString()))
                        .limit(100)
                        .toList();
                assertThat(server.send("PUT", "/v1/facts/city", "\"Leeds\"").statusCode())
                    .isEqualTo(200);
                try (ThreadClient chat = ThreadClient.open(server, "compass", "bystander")) {
                  assertThat(chat.say("Hello").last().path("type").asText())
                      .isEqualTo("RUN_FINISHED");
                }
                for (String path : List.of("/q/health/live", "/q/health/ready", "/v1/brand")) {
                  assertThat(server.get(path).statusCode()).as(path).isEqualTo(200);
                }
                assertThat(waiting).noneMatch(CompletableFuture::isDone);
                return waiting;
              });
    }
    assertThat(answers).allMatch(answer -> answer.join().statusCode() == 200);
  }
}
