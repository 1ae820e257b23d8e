package dev.pleat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.testing.NodeServer;
import dev.pleat.testing.PleatServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts the servers for the tests in {@code src/test/browser}, which drive real Chromium. */
class ConsoleIT {
  private static final String KEY = "a-key-for-the-console-tests";

  /** Where the browser tests listen themselves, as a model or as another site. */
  private final int ownPort = PleatServer.freePort();

  private final String ownUrl = "http://127.0.0.1:" + ownPort;

  private final Map<String, String> environment = new HashMap<>();

  @TempDir Path folder;

  @Test
  void theConsoleAndTheEmbeddedChatWorkOnTheDemo() throws Exception {
    Map<String, String> settings = Map.of("PLEAT_ALLOWED_ORIGINS", ownUrl);
    try (PleatServer server = PleatServer.start("demo", folder, settings)) {
      pass("demo.test.js", server);
    }
  }

  @Test
  void theConsoleWorksOnAnEmptyServerBehindAKey() throws Exception {
    Map<String, String> settings =
        Map.ofEntries(
            Map.entry("PLEAT_API_KEY", KEY),
            Map.entry("PLEAT_AGENTS_DIR", "src/test/browser/agents"),
            Map.entry("PLEAT_MODEL_PROVIDER", "openai"),
            Map.entry("PLEAT_MODEL_URL", ownUrl + "/v1"),
            Map.entry("PLEAT_MODEL_NAME", "scripted"),
            Map.entry("TOOL_URL", ownUrl));
    try (PleatServer server = PleatServer.start(folder, settings)) {
      pass("shop.test.js", server);
      pass("chat.test.js", server);
      pass("everyday.test.js", server);
    }
  }

  @Test
  void theConsoleWorksWithNoPack() throws Exception {
    Map<String, String> settings =
        Map.of(
            "PLEAT_PACKS",
            "none",
            "PLEAT_AGENTS_DIR",
            "examples/support/agents",
            "DESK_TOKEN",
            "a-token-for-the-desk");
    try (PleatServer server = PleatServer.start(folder, settings)) {
      pass("no-pack.test.js", server);
    }
  }

  @Test
  void theConsoleWorksForACustomerAManagerAndADeveloper() throws Exception {
    try (NodeServer shop =
        new NodeServer(List.of("examples/support/customers/shop.mjs"), Map.of())) {
      Map<String, String> settings =
          Map.ofEntries(
              Map.entry("PLEAT_PACKS", "none"),
              Map.entry("PLEAT_AGENTS_DIR", "examples/support/customers/agents"),
              Map.entry("PLEAT_JWT_ISSUER", shop.url()),
              Map.entry("PLEAT_MODEL_PROVIDER", "openai"),
              Map.entry("PLEAT_MODEL_URL", ownUrl + "/v1"),
              Map.entry("PLEAT_MODEL_NAME", "scripted"),
              Map.entry("SHOP_URL", shop.url()));
      environment.put("SHOP_URL", shop.url());
      try (PleatServer server = PleatServer.start(folder, settings)) {
        pass("customers.test.js", server);
      }
    }
  }

  private void pass(String file, PleatServer server) throws IOException, InterruptedException {
    Path log = Path.of("target", "server-logs", file + ".log");
    var node =
        new ProcessBuilder("node", "--test", "--test-reporter=spec", "src/test/browser/" + file);
    node.environment()
        .putAll(Map.of("PLEAT_URL", server.url(), "PLEAT_KEY", KEY, "OWN_PORT", "" + ownPort));
    node.environment().putAll(environment);
    node.environment().put("PATIENCE_SECONDS", System.getProperty("pleat.patience", "60"));
    Process tests = node.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean passed = tests.waitFor(10, TimeUnit.MINUTES) && tests.exitValue() == 0;
      assertThat(passed).withFailMessage("%s", Files.readString(log)).isTrue();
    } finally {
      tests.descendants().forEach(ProcessHandle::destroyForcibly);
      tests.destroyForcibly();
    }
  }
}
