package dev.pleat.app;

import static dev.pleat.testing.Script.call;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Frames;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.NodeServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What libraries load by name, and a native build could therefore leave out: character sets, locale
 * data, message bundles, functions and callbacks. The other tests of these run only in a JVM.
 */
class LibrariesIT {
  private static NodeServer mcp;
  private static ModelServer model;
  private static PleatServer pleat;

  @BeforeAll
  static void start(@TempDir Path agents, @TempDir Path data) throws IOException {
    String program = "node_modules/@modelcontextprotocol/server-everything/dist/index.js";
    mcp = new NodeServer(List.of(program, "streamableHttp"), Map.of());
    Files.writeString(
        agents.resolve("probe.yaml"),
        """
        id: probe
        instructions: You try things.
        builtins: [delegate]
        mcp:
          all: {url: '%s/mcp'}
        phases:
          work:
            tools: ['all:get-sum', create_template, preview_template, template_variables]
        schedules:
          # Start-up reads this, and fails if it cannot find the next run.
          - {cron: 0 4 29 FEB *, zone: Europe/London, message: Leap.}
        rules:
          - tool: get-sum
            when: >
              args.a + sum(calls['get-sum'].map(c, c.args.b)) == 100.3
              && 'Zoë-17'.lowerAscii().matches('^zo.-[0-9]+$')
              && string(bytes('Zoë')).split('o') == ['Z', 'ë']
              && (timestamp('2024-03-04T20:00:00Z') + duration('1h')).getHours('Asia/Tokyo') == 6
              && {'k': [1, null]}.all(k, k in ['k']) && !has(context.absent) && type(user.id) == string
            then: deny
            say: That is the forbidden total.
          - tool: get-sum
            when: args.a == 13 && context.absent
            then: deny
        """
            .formatted(mcp.url()));
    model = ModelServer.start(new Script());
    Map<String, String> settings = new HashMap<>(model.settings());
    settings.put("PLEAT_AGENTS_DIR", agents.toString());
    settings.put("PLEAT_CURRENCY", "JPY");
    settings.put("PLEAT_ZONE", "Asia/Tokyo");
    settings.put("PLEAT_AS_OF", "2024-04-01");
    pleat = PleatServer.start(data, settings);
    upload("customers", "Customer ID,Email,Country\n1,one@example.com,DE\n".getBytes(UTF_8));
    upload(
        "orders",
        "Order ID,Customer ID,Date,Total\nA,1,2024-03-04T20:00:00Z,12345\n".getBytes(UTF_8));
  }

  @AfterAll
  static void stop() {
    pleat.close();
    model.close();
    mcp.close();

    assertThat(pleat.log()).doesNotContain("ERROR");
  }

  @ParameterizedTest
  @CsvSource({"windows-1252, Zoë Œuvre", "UTF-16, Łukasz", "Shift_JIS, 花子"})
  void anImportIsReadInItsEncoding(String encoding, String name) {
    String file = "Customer ID,First Name\n" + encoding + "," + name + "\n";

    upload("customers?encoding=" + encoding, file.getBytes(Charset.forName(encoding)));

    assertThat(pleat.json("/v1/customers?q=" + encoding).findPath("firstName").asText())
        .isEqualTo(name);
  }

  @Test
  void aTemplateKnowsCountriesCurrenciesZonesAndMonths() {
    String body =
        "{{ customer.country }}; {{ customer.net_spend | money }};"
            + " {{ customer.last_purchase_date | date: '%A %d %B' }}";
    JsonNode template = Json.object().put("name", "Note").put("channel", "sms").put("body", body);

    List<String> results =
        results(
            call("create_template", template),
            call("preview_template", "{'template':'tpl-1','customer':'1'}"));

    assertThat(results.get(1)).contains("Germany; ¥12,345; Tuesday 05 March");
  }

  @Test
  void aResultIsQueriedWithJsonPathsFunctionsAndWithSql() {
    String counting =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
            + " SELECT SUM(i) AS total FROM n";
    String products = "$.variables.products.*";

    List<String> results =
        results(
            call("template_variables", "{}"),
            query("$.variables.customer.recommendations.length()", ""),
            query("$..[?(@.sku in ['A-17','B'])].name", ""),
            query(products, counting));

    assertThat(results.get(1)).isEqualTo("1");
    assertThat(results.get(2)).contains("Linen apron");
    assertThat(results.get(3)).contains("12502500");
  }

  @Test
  void anMcpServerIsCalledOverHttpAndWrongArgumentsAreExplained() {
    List<String> results =
        results(call("get-sum", "{'a':2,'b':40}"), call("get-sum", "{'a':'two'}"));

    assertThat(results.get(0)).contains("42");
    assertThat(results.get(1))
        .contains("string found, number expected", "required property 'b' not found");
  }

  @Test
  void aRulesConditionIsEvaluated() {
    List<String> results =
        results(
            call("get-sum", "{'a':100.1,'b':0.2}"),
            call("get-sum", "{'a':100.1,'b':1}"),
            call("get-sum", "{'a':13,'b':1}"));

    assertThat(results.get(0)).contains("The sum of");
    assertThat(results.get(1)).contains("That is the forbidden total.");
    assertThat(results.get(2)).contains("key 'absent' is not present");
  }

  @Test
  void aNationalPhoneNumberIsReadByItsCountrysPlan() {
    upload("customers", "Customer ID,Phone,Country\nrung,020 7946 0018,GB\n".getBytes(UTF_8));

    assertThat(pleat.json("/v1/customers?q=rung").toString()).contains("+442079460018");
  }

  @Test
  void aSubAgentsLogIsWrittenAndReadBack() {
    model.answerWith(
        new Script().then(call("delegate", "{'task':'Name a colour'}")).then("Teal").then("Done"));

    try (ThreadClient client = ThreadClient.open(pleat, "probe", "parent")) {
      assertThat(client.say("Go").outcome()).isEqualTo("success");
    }

    assertThat(pleat.json("/v1/threads/parent/export").toString())
        .contains("Name a colour", "Teal");
  }

  @Test
  void theMetersOfTheProcessAreThere() {
    assertThat(pleat.get("/q/metrics").body())
        .contains("jvm_memory_used_bytes", "process_cpu_usage");
  }

  private static ToolCall query(String path, String sql) {
    return call(
        "query_result", Json.object().put("result", "r1").put("path", path).put("sql", sql));
  }

  /** Has the model make these calls, one after another, in a new thread. */
  private static List<String> results(ToolCall... calls) {
    Script script = new Script();
    List.of(calls).forEach(script::then);
    model.answerWith(script);
    try (ThreadClient client = ThreadClient.open(pleat, "probe", UUID.randomUUID().toString())) {
      Frames run = client.say("Go");
      assertThat(run.outcome()).as(pleat::log).isEqualTo("success");
      return run.toolUses().stream().map(Frames.ToolUse::result).toList();
    }
  }

  private static void upload(String path, byte[] file) {
    HttpResponse<String> response =
        pleat.send(
            pleat
                .request("/v1/imports/" + path)
                .POST(HttpRequest.BodyPublishers.ofByteArray(file)));
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }
}
