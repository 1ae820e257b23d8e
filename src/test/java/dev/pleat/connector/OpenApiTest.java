package dev.pleat.connector;

import static dev.pleat.connector.AgentFolder.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiTest {
  private static final String SPEC =
      """
      info: {title: Shop, version: 1}
      openapi: 3.0.3
      paths:
        /orders:
          get:
            operationId: orders/list
            summary: Lists orders.
            parameters:
              - {name: tag, in: query, schema: {type: array, items: {type: string}}}
              - {name: ids, in: query, explode: false, schema: {type: array}}
              - {name: any, in: query, style: pipeDelimited, schema: {type: array}}
              - {name: filter, in: query, style: deepObject, schema: {type: object}}
              - {name: page, in: query, schema: {type: object}}
              - {name: $where, in: query, content: {application/json: {schema: {type: object}}}}
              - {name: X-Trace, in: header, schema: {type: string}}
              - {name: X-Key, in: header, required: true, schema: {type: string}}
              - {name: key, in: query, required: true, schema: {type: string}}
          post:
            operationId: create
            parameters: [{name: dry, in: query, schema: {type: boolean}}]
            requestBody: {$ref: "#/components/requestBodies/Order"}
        /orders/{order id}:
          parameters: [{name: order id, in: path, schema: {type: integer}}]
          delete: {}
        /tags/{name}:
          parameters: [{$ref: "#/components/parameters/Name"}]
          patch:
            operationId: rename
            requestBody: {content: {application/merge-patch+json: {schema: {properties: {name: {}}}}}}
          put:
            operationId: describe
            requestBody: {content: {text/plain: {}}}
        /charges:
          post:
            operationId: charge
            requestBody:
              content:
                application/x-www-form-urlencoded:
                  schema: {properties: {amount: {}, lines: {}}}
                  encoding: {lines: {style: deepObject, explode: true}}
          put: {operationId: upload, requestBody: {content: {multipart/form-data: {}}}}
          get: {operationId: elsewhere, parameters: [{$ref: "other.yaml#/Id"}]}
      components:
        parameters:
          Name: {name: name, in: path, required: true, schema: {type: string}}
        requestBodies:
          Order:
            required: true
            content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
        schemas:
          Order:
            allOf:
              - required: [id, total]
                properties:
                  id: {type: integer, readOnly: true}
                  total: {type: number, minimum: 0, exclusiveMinimum: true, example: 5}
              - properties:
                  gift: {type: string, enum: [yes, no], nullable: true}
                  parts: {type: array, items: {$ref: "#/components/schemas/Part"}}
          Part: {type: object, properties: {inner: {$ref: "#/components/schemas/Part"}}}
      """;

  private final Vertx vertx = Vertx.vertx();
  private final List<String> seen = new CopyOnWriteArrayList<>();
  private AgentFolder folder;

  @BeforeEach
  void serve(@TempDir Path path) {
    int port =
        vertx
            .createHttpServer()
            .requestHandler(request -> request.body().onSuccess(body -> answer(request, body)))
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
    folder = new AgentFolder(path);
    folder.environment.putAll(Map.of("API", "http://127.0.0.1:" + port, "KEY", "secret-key"));
    folder.write("shop.yaml", SPEC.getBytes(UTF_8));
  }

  @AfterEach
  void stop() {
    folder.close();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      quoteCharacter = '`',
      textBlock =
          """
          orders_list            ^ {'tag': ['a b', 'c'], 'ids': [1, 2], 'any': [3, 4]} ^ GET /v1/orders?key=1&tag=a%20b&tag=c&ids=1%2C2&any=3%7C4
          orders_list            ^ {'filter': {'state': 'open'}, 'page': {'size': 5}}  ^ GET /v1/orders?key=1&filter%5Bstate%5D=open&size=5
          orders_list            ^ {'_where': {'a': 1}, 'X-Trace': 't 1'}              ^ GET /v1/orders?key=1&%24where=%7B%22a%22%3A1%7D t 1
          create                 ^ {'dry': true, 'total': 1.50, 'gift': null}          ^ POST /v1/orders?key=1&dry=true application/json {"total":1.50,"gift":null}
          delete_orders_order_id ^ {'order_id': 7}                                     ^ DELETE /v1/orders/7?key=1
          rename                 ^ {'name': 'a/b', 'body': {'name': 'c'}}              ^ PATCH /v1/tags/a%2Fb?key=1 application/merge-patch+json {"name":"c"}
          describe               ^ {'name': 'a', 'body': 'né'}                         ^ PUT /v1/tags/a?key=1 text/plain né
          charge                 ^ {'amount': 5, 'lines': [{'id': 'x'}]}               ^ POST /v1/charges?key=1 application/x-www-form-urlencoded amount=5&lines%5B0%5D%5Bid%5D=x
          """)
  void eachArgumentGoesWhereTheSpecSays(String tool, String arguments, String request) {
    Outcome outcome = run(shop("").tools().get(tool), arguments);

    assertThat(seen).containsExactly(request);
    assertThat(outcome).isEqualTo(Outcome.text("Signed in with [hidden KEY]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      quoteCharacter = '`',
      textBlock =
          """
          describe    ^ {'name': '..'}
          orders_list ^ {'page': {'key': 2}}
          orders_list ^ {'X-Trace': 'a\\r\\nX-Key: b'}
          """)
  void anArgumentCannotChangeWhatTheFileFixes(String tool, String arguments) {
    assertThat(run(shop("").tools().get(tool), arguments).failed()).isTrue();
    assertThat(seen).isEmpty();
  }

  @Test
  void theSchemaIsPlainJsonSchemaThatHoldsAllItRefersTo() {
    Map<String, Tool> tools = shop("").tools();
    String expected =
        """
        {"type": "object", "required": ["total"], "additionalProperties": false,
         "properties": {
           "dry": {"type": "boolean"},
           "total": {"type": "number", "exclusiveMinimum": 0},
           "gift": {"type": ["string", "null"], "enum": ["yes", "no", null]},
           "parts": {"type": "array", "items": {"$ref": "#/$defs/Part"}}},
         "$defs": {"Part": {"type": "object", "properties": {"inner": {"$ref": "#/$defs/Part"}}}}}
        """;

    assertThat(tools.get("create").spec().parameters())
        .isEqualTo(Json.read(expected, JsonNode.class));
    assertThat(tools.get("orders_list").spec().description()).isEqualTo("Lists orders.");
    assertThat(tools.get("orders_list").spec().parameters().get("properties").toString())
        .doesNotContain("X-Key", "\"key\"");
  }

  @Test
  void operationsHaveTheTraitsOfOtherTools() {
    Map<String, Tool> tools = shop(", keep: [id], tools: {create: {approval: true}}").tools();

    assertThat(tools.get("orders_list").traits()).isEqualTo(Traits.READS.keeping(List.of("id")));
    assertThat(tools.get("create").traits())
        .isEqualTo(Traits.WRITES.withApproval().keeping(List.of("id")));
    assertThat(folder.logged)
        .anyMatch(line -> line.contains("\"delete_orders_order_id\" is destructive"));
  }

  @Test
  void anOperationThatCannotBeSentIsLeftOutOrStopsTheStartIfNamed() {
    assertThat(shop("").tools()).hasSize(6).doesNotContainKeys("upload", "elsewhere");
    assertThat(folder.logged)
        .anyMatch(line -> line.contains("openapi.shop.upload") && line.contains("multipart"))
        .anyMatch(line -> line.contains("other.yaml#/Id, outside the spec"));

    String api = "\nopenapi: {shop: {spec: shop.yaml, url: '${API}'}}";
    folder.mistakeIn("phases: {a: {tools: ['shop:upload']}}" + api).contains("multipart/form-data");
    folder
        .mistakeIn("phases: {a: {tools: ['shop:creat']}}" + api)
        .endsWith("Did you mean \"create\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      quoteCharacter = '`',
      textBlock =
          """
          gone.yaml           ^ ``                     ^ The spec cannot be read
          http://127.0.0.1:1/ ^ ``                     ^ Pleat fetches no spec
          s.json              ^ {"swagger": "2.0"}     ^ convert it first
          s.json              ^ {"openapi": "3.1.0"    ^ s.json:1: This cannot be parsed
          s.json              ^ \uFEFF{"openapi": "3.1.0"}   ^ has no operations
          s.yaml              ^ ``                     ^ not an OpenAPI 3 spec
          """)
  void aSpecThatCannotBeUsedIsNamedWithItsFix(String name, String content, String message) {
    if (name.startsWith("s.")) {
      folder.write(name, content.getBytes(UTF_8));
    }

    folder.mistakeIn("openapi: {shop: {spec: '" + name + "', url: '${API}'}}").contains(message);
  }

  @Test
  void aCallersValuesFillTheUrlThatTheSpecsPathsAreAddedTo() {
    Agents agents =
        folder.follow(
            "openapi: {shop: {spec: shop.yaml, url: '${API}/{context.shop}?key={user}'}}");

    AgentFolder.runFor(
        agents.all().get(0).tools().get("orders_list"), "ana", "{}", "{'shop': 'a/{tag}'}");

    assertThat(seen).containsExactly("GET /a%2F%7Btag%7D/orders?key=ana");
  }

  @Test
  void aLargePublicSpecLoadsAndItsOperationsCanBeCalled() {
    Path spec = Path.of("node_modules/@gitbook/api/spec/openapi.json").toAbsolutePath();

    Map<String, Tool> tools =
        folder.read("openapi: {books: {spec: '" + spec + "', url: '${API}/v1'}}").tools();
    run(tools.get("listSpacesInOrganizationById"), "{'organizationId': 'acme', 'limit': 5}");
    Outcome made =
        run(tools.get("createCollection"), "{'organizationId': 'acme', 'title': 'Guides'}");

    assertThat(tools).hasSize(377);
    assertThat(made.failed()).isFalse();
    assertThat(seen)
        .containsExactly(
            "GET /v1/orgs/acme/spaces?limit=5",
            "POST /v1/orgs/acme/collections application/json {\"title\":\"Guides\"}");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void definitionsThatAllReferToEachOtherLoadAndAFaultInOneIsStillFound() {
    ObjectNode fields = Json.object();
    ObjectNode schema = Json.object().set("properties", fields);
    for (int n = 0; n < 30; n++) {
      fields.putObject("f" + n).put("$ref", "#/$defs/d" + n);
      schema.withObjectProperty("$defs").putObject("d" + n).set("properties", fields);
    }
    String file = "tools: {t: {description: T., http: {url: '${API}'}, parameters: %s}}";

    ToolSpec spec = folder.read(file.formatted(schema)).tools().get("t").spec();

    assertThat(spec.parameters().path("$defs")).hasSize(30);
    schema.withObject("/$defs/d29").put("pattern", "(");
    folder.mistakeIn(file.formatted(schema)).contains("not valid JSON Schema");
  }

  /** Reads the whole folder, in which the spec lies beside the agent's file. */
  private Agent shop(String more) {
    String api = "spec: shop.yaml, url: '${API}/v1/?key=1', headers: {x-key: '${KEY}'}";
    return folder.follow("openapi: {shop: {" + api + more + "}}").all().get(0);
  }

  private void answer(HttpServerRequest request, Buffer body) {
    seen.add(
        Stream.of(
                request.method().name(),
                request.uri(),
                request.getHeader("X-Trace"),
                request.getHeader("Content-Type"),
                body.toString())
            .filter(Objects::nonNull)
            .collect(joining(" "))
            .strip());
    request.response().end("Signed in with " + request.getHeader("X-Key"));
  }
}
