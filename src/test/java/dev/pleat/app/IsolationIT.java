package dev.pleat.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pleat.sql.Database;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.ThreadClient;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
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
    settings.put("PLEAT_LIMITS_SOCKETS", "3");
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

  @Test
  void aFullRedisMakesTheServerUnreadyAndRequestsAreToldWhyWithLittleInTheLog() {
    String messages = "\"messages\":[{\"id\":\"1\",\"role\":\"user\",\"content\":\"Hi\"}]}";
    int logged = server.log().length();
    redis.ask("CONFIG", "SET", "maxmemory", "1");
    try {
      List<HttpResponse<String>> answers = new ArrayList<>(List.of(server.get("/q/health/ready")));
      for (int i = 0; i < 20; i++) {
        answers.add(
            server.send(
                "POST",
                "/v1/agents/compass/run",
                "{\"threadId\":\"full\",\"runId\":\"1\"," + messages));
        answers.add(
            server.send("POST", "/v1/chat/completions", "{\"model\":\"compass\"," + messages));
      }
      assertThat(answers)
          .allSatisfy(
              answer -> {
                assertThat(answer.body()).contains("memory is full");
                assertThat(answer.statusCode()).isEqualTo(503);
              });
    } finally {
      redis.ask("CONFIG", "SET", "maxmemory", "0");
    }
    String log = server.log().substring(logged);
    assertThat(log).contains("OOM command not allowed").doesNotContain("\tat ");
    assertThat(log.lines()).hasSizeLessThan(15);
    assertThat(server.get("/q/health/ready").statusCode()).isEqualTo(200);
  }

  @Test
  void aSocketPastTheLimitIsToldSoAndOneThatClosesMakesRoom() {
    await().until(() -> server.get("/q/metrics").body().contains("pleat_sockets_open 0"));
    List<ThreadClient> open = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      open.add(synced());
      assertThat(open.get(i).next().path("type").asText()).isEqualTo("synced");
    }
    try (ThreadClient extra = synced()) {
      assertThat(extra.next().path("message").asText()).contains("limit of 3 sockets");
      assertThat(extra.closeStatus()).isEqualTo(1008);
    }
    open.forEach(ThreadClient::close);
    await()
        .until(
            () -> {
              try (ThreadClient next = synced()) {
                return next.next().path("type").asText().equals("synced");
              }
            });
  }

  private static ThreadClient synced() {
    return ThreadClient.open(
        server.url() + "/v1/threads/idle/ws?agent=compass&synced=true", Map.of());
  }
}
