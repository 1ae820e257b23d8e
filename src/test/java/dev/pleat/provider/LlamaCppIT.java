package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.json.Json;
import dev.pleat.testing.Frames;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The whole server against a real llama.cpp, which speaks all three APIs; docs/models.md says how
 * to run it. What a model chooses to do is an assumption here, and what Pleat makes of it is
 * asserted.
 */
@EnabledIfEnvironmentVariable(named = LlamaCppIT.URL, matches = ".+")
@ParameterizedClass
@ValueSource(strings = {"openai", "openai-responses", "anthropic"})
class LlamaCppIT {
  static final String URL = "PLEAT_TEST_LLAMA_URL";

  private static final Queue<String> SHOP_REQUESTS = new LinkedBlockingQueue<>();
  private static HttpServer shop;
  private static WireTap tap;
  private static PleatServer server;

  @Parameter String provider;
  private final String thread = UUID.randomUUID().toString();

  @BeforeParameterizedClassInvocation
  static void start(String provider, @TempDir Path data) throws IOException {
    shop = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    shop.createContext(
        "/orders",
        exchange -> {
          SHOP_REQUESTS.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          byte[] order = "{\"status\":\"shipped\",\"carrier\":\"Heron Post\"}".getBytes(UTF_8);
          exchange.sendResponseHeaders(200, order.length);
          exchange.getResponseBody().write(order);
          exchange.close();
        });
    shop.start();
    tap = new WireTap(URI.create(System.getenv(URL)));
    server =
        PleatServer.start(
            data,
            Map.of(
                "PLEAT_MODEL_PROVIDER",
                provider,
                "PLEAT_MODEL_URL",
                tap.url() + "/v1/",
                "PLEAT_MODEL_NAME",
                "local",
                "PLEAT_MODEL_OPTIONS",
                "{\"temperature\":0}",
                "PLEAT_AGENTS_DIR",
                "src/test/resources/llama/agents",
                "SHOP_URL",
                "http://127.0.0.1:" + shop.getAddress().getPort()));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    server.close();
    shop.stop(0);
    tap.close();
  }

  @BeforeEach
  void forgetEarlierCalls() {
    tap.forget();
  }

  @Test
  void anAnswerStreamsAndASecondTurnIsReadFromTheCache() {
    try (ThreadClient client = ThreadClient.open(server, "writer", thread)) {
      Frames run = report(client.say("Name the capital of France in one sentence."));
      report(client.say("And of Italy?"));

      assertThat(run.outcome()).isEqualTo("success");
      assertThat(run.ofType("TEXT_MESSAGE_CONTENT")).hasSizeGreaterThan(1);
      List<JsonNode> calls = ledger().valueStream().toList();
      JsonNode usage = calls.get(calls.size() - 1).path("usage");
      assertThat(usage.path("cached").asInt()).isPositive().isLessThan(usage.path("input").asInt());
      assertThat(usage.path("output").asInt()).isPositive();
    }
  }

  @Test
  void cancelStopsTheModel() {
    try (ThreadClient client = ThreadClient.open(server, "writer", thread)) {
      client.post("Write a very long story about a heron, in twenty chapters.");
      client.until("TEXT_MESSAGE_CONTENT");
      assertThat(busySlots()).isNotEmpty();

      client.cancel();

      assertThat(client.run().outcome()).isEqualTo("cancelled");
      await().atMost(Duration.ofMinutes(1)).until(() -> busySlots().isEmpty());
      assertThat(slots().findValues("n_decoded"))
          .isNotEmpty()
          .allMatch(tokens -> tokens.asInt() < 100);
    }
  }

  @Test
  void aToolCallRunsAndTheModelTakesItsResult() {
    SHOP_REQUESTS.clear();
    try (ThreadClient client = ThreadClient.open(server, "orders", thread)) {
      Frames run = report(client.say("Where is order A-1042?"));

      assumeTrue(
          run.toolUses().stream().anyMatch(use -> use.tool().equals("find_order")),
          "The model did not call the agent's tool");
      assertThat(SHOP_REQUESTS).anyMatch(body -> body.contains("1042"));
      assertThat(ledger().path(1).hasNonNull("usage")).as("the next call was answered").isTrue();
    }
  }

  @Test
  void aHandoffFoldsAndTheModelCarriesOn() {
    try (ThreadClient client = ThreadClient.open(server, "desk", thread)) {
      Frames run = report(client.say("Where is order A-1042?"));
      if (run.custom("pleat.fold").isEmpty()) {
        run = report(client.say("Call phase_handoff with next_phase resolve."));
      }

      assumeFalse(run.custom("pleat.fold").isEmpty(), "The model made no valid handoff");
      assertThat(ledger())
          .anyMatch(call -> call.path("phase").asText().equals("resolve") && call.has("usage"));
    }
  }

  /**
   * Prints what the model did, which is the finding whether or not the test passes. Fails if the
   * server made a tool call that Pleat did not see, so that no assumption can hide a dropped call.
   */
  private Frames report(Frames run) {
    System.out.printf("%s: %s %s %s%n", provider, run.outcome(), run.toolUses(), run.text());
    for (JsonNode call : ledger()) {
      System.out.printf(
          "  %s %s %s%n", call.path("tokens"), call.path("usage"), call.path("failure"));
    }
    tap.assertNoCallDropped(run.toolUses().stream().map(Frames.ToolUse::tool).toList());
    return run;
  }

  private JsonNode ledger() {
    return server.json("/v1/threads/" + thread + "/calls").path("items");
  }

  private static JsonNode slots() {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(System.getenv(URL) + "/slots"));
    return Json.read(server.send(request).body(), JsonNode.class);
  }

  private static List<JsonNode> busySlots() {
    return slots().valueStream().filter(slot -> slot.path("is_processing").asBoolean()).toList();
  }
}
