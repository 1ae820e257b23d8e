package dev.pleat.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.json.Json;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One packaged server that the tests of this package share: Redis, the OpenAI adapter on a strict
 * model server, and the agent {@code desk} with plain HTTP tools. It ends with the test JVM.
 */
final class Desk {
  static final int ROWS = 1_500;
  static final ModelServer MODELS = ModelServer.start(new Script());
  static final PleatServer SERVER = start();

  private Desk() {}

  /** Puts a new script behind the model server. */
  static Script script() {
    Script script = new Script();
    MODELS.clear();
    MODELS.answerWith(script);
    return script;
  }

  static ThreadClient open(String threadId) {
    return ThreadClient.open(SERVER, "desk", threadId);
  }

  private static PleatServer start() {
    try {
      RedisServer redis = RedisServer.start();
      Runtime.getRuntime().addShutdownHook(new Thread(redis::close));
      Map<String, String> settings = new HashMap<>(MODELS.settings());
      settings.putAll(redis.settings());
      settings.put(
          "PLEAT_AGENTS_DIR", Path.of("src/test/resources/engine").toAbsolutePath().toString());
      settings.put("PLEAT_LIMITS_RETRY_DELAY", "5ms");
      settings.put("DESK_URL", "http://127.0.0.1:" + tools().getAddress().getPort());
      return PleatServer.start(Files.createTempDirectory(Path.of("target"), "desk"), settings);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static HttpServer tools() throws IOException {
    HttpServer tools =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    tools.createContext(
        "/",
        exchange -> {
          JsonNode arguments = Json.MAPPER.readTree(exchange.getRequestBody());
          String path = exchange.getRequestURI().getPath();
          String body =
              switch (path) {
                case "/table" -> Samples.table(arguments.path("seed").asLong(), ROWS).toString();
                case "/refund" -> "{\"refunded\":true}";
                default -> "The disk is on fire";
              };
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(path.equals("/broken") ? 500 : 200, 0);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(body.getBytes(UTF_8));
          }
        });
    tools.start();
    return tools;
  }
}
