package dev.pleat.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.sql.Database;
import dev.pleat.testing.PleatServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PacksIT {
  private static final Map<String, String> SUPPORT_ALONE =
      Map.of(
          "PLEAT_PACKS", "none",
          "PLEAT_AGENTS_DIR", "examples/support/agents",
          "DESK_TOKEN", "a-token-for-the-desk");

  @TempDir Path data;

  @Test
  void withNoPackTheServerHasOnlyTheUsersAgent() throws Exception {
    try (PleatServer server = PleatServer.start(data, SUPPORT_ALONE)) {
      assertThat(server.json("/v1/agents").path("items").valueStream())
          .extracting(agent -> agent.path("id").asText())
          .containsExactly("support");

      for (String path :
          List.of(
              "/v1/outbox",
              "/v1;a/outbox;b=c",
              "/v1//%6Futbox/",
              "/v1/imports/orders",
              "/v1/brand",
              "/r/twilio",
              "/console/marketing/pack.js")) {
        for (String method : List.of("GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS")) {
          assertThat(server.send(method, path, "").statusCode())
              .as(method + " " + path)
              .isEqualTo(404);
        }
      }
      assertThat(server.get("/v1/outbox").body()).contains("PLEAT_PACKS=marketing");
      assertThat(server.json("/q/openapi?format=json").path("paths").properties())
          .extracting(Map.Entry::getKey)
          .contains("/v1/agents")
          .allMatch(
              path ->
                  path.matches(
                      "/v1/(agents|approvals|auth|chat|documents|facts|messages|models|resources|responses|server|threads|usage)(/.*)?|.*schema.*"));
      assertThat(server.get("/q/openapi").body()).doesNotContain("Campaign", "Outbox", "Segment");

      PleatServer chat =
          PleatServer.launch(List.of("chat", "Hello", "--url", server.url()), data, Map.of());
      assertThat(chat.exitCode()).isEqualTo(1);
      assertThat(chat.log()).contains("No model is set. Set PLEAT_MODEL_PROVIDER");
      assertThat(server.log()).doesNotContain("ERROR");
    }
    try (Database database = Database.sqlite(data.resolve("pleat.db"))) {
      List<String> schemas =
          database.read(
              sql -> sql.list("SELECT name FROM schema_versions", row -> row.getString(1)));
      assertThat(schemas).containsExactly("documents");
    }
  }

  @Test
  void whatCannotWorkSaysWhatToSet() {
    assertThat(refusal("serve", Map.of("PLEAT_PACKS", "sales")))
        .contains("PLEAT_PACKS is \"sales\"", "none", "marketing");
    assertThat(refusal("serve", Map.of("PLEAT_PACKS", "none")))
        .contains("There is no agent to run. Set PLEAT_AGENTS_DIR");
    for (String command : List.of("demo", "import")) {
      assertThat(refusal(command, SUPPORT_ALONE))
          .startsWith("The command " + command + " belongs to the marketing pack");
    }
  }

  private String refusal(String command, Map<String, String> settings) {
    try (PleatServer pleat = PleatServer.launch(List.of(command), data, settings)) {
      assertThat(pleat.exitCode()).isEqualTo(1);
      assertThat(pleat.log()).doesNotContain("\tat ");
      return pleat.log();
    }
  }
}
