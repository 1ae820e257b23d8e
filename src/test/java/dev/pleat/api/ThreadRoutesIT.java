package dev.pleat.api;

import static dev.pleat.api.Desk.SERVER;
import static dev.pleat.testing.Script.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.ThreadClient;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ThreadRoutesIT {
  private final Script model = Desk.script();
  private final String id = UUID.randomUUID().toString();
  private final String path = "/v1/threads/" + id;
  private final ThreadClient client = Desk.open(id);

  @BeforeEach
  void runToAnApproval() {
    model.then(call("table", "{'seed':1}"));
    model.then(
        call(
            "phase_handoff",
            "{'next_phase':'act','reason':'Read it','artifacts':[{'key':'rows','from':{'result':'r1','path':'$.count'}}]}"));
    model.then(call("refund", "{}"));
    client.say("Refund the <b>first</b>.");
  }

  @AfterEach
  void close() {
    client.close();
  }

  @Test
  void aThreadShowsWhereItStandsAndEverythingThatItHasHeld() {
    assertThat(SERVER.json("/v1/threads?limit=1").at("/items/0/title").asText())
        .isEqualTo("Refund the <b>first</b>.");
    assertThat(SERVER.json(path).path("status").asText()).isEqualTo("awaiting_approval");
    assertThat(SERVER.json(path + "/memory").at("/root/artifacts/0/text").asText())
        .isEqualTo("1500");
    assertThat(SERVER.json(path + "/journal").at("/items/0/reason").asText()).isEqualTo("Read it");
    assertThat(SERVER.json(path + "/results/r1"))
        .isEqualTo(Json.read(Samples.table(1, Desk.ROWS).toString(), JsonNode.class));

    JsonNode calls = SERVER.json(path + "/calls?offset=1&limit=1");
    assertThat(calls.path("total").asInt()).isEqualTo(3);
    assertThat(calls.path("items")).hasSize(1);
    assertThat(calls.at("/items/0/tokens/toolResults").asInt()).isBetween(100, 800);
    assertThat(calls.at("/items/0/fullHistory").asInt()).isGreaterThan(50_000);

    assertThat(SERVER.get(path + "/export").headers().allValues("Content-Type"))
        .singleElement()
        .asString()
        .startsWith("application/json");
    assertThat(SERVER.json(path + "/export").findValuesAsText("whole"))
        .contains(Samples.table(1, Desk.ROWS).toString());
  }

  @Test
  void theUserPinsChangesAndLiftsAConstraintByRoute() {
    assertThat(SERVER.send("POST", path + "/constraints", "{\"text\":\"Be brief.\"}").body())
        .contains("\"id\":\"c1\"", "Be brief.");
    assertThat(SERVER.send("PUT", path + "/constraints/c1", "{\"text\":\"Be kind.\"}").body())
        .contains("Be kind.")
        .doesNotContain("Be brief.");
    client.approve(client.all());
    assertThat(model.last().system()).contains("Be kind.");

    assertThat(SERVER.send("DELETE", path + "/constraints/c2", "").statusCode()).isEqualTo(200);
    assertThat(SERVER.json(path + "/memory").path("constraints")).isEmpty();
  }

  @Test
  void deletingAThreadRemovesItAndTellsItsSockets() {
    assertThat(SERVER.send("DELETE", path, "").statusCode()).isEqualTo(204);

    assertThat(client.next().path("code").asText()).isEqualTo("thread_deleted");
    for (String route :
        List.of("", "/calls", "/calls/1/prompt", "/journal", "/memory", "/results/r1", "/export")) {
      assertThat(SERVER.get(path + route).statusCode()).as(route).isEqualTo(404);
    }
  }

  @Test
  void everyRefusalIsAProblemDocument() {
    Map<HttpResponse<String>, Integer> statuses =
        Map.of(
            SERVER.get("/v1/threads?limit=0"), 400,
            SERVER.get("/v1/threads?offset=x"), 400,
            SERVER.get(path + "/calls/99/prompt"), 404,
            SERVER.get("/v1/resources/seg-404"), 404,
            SERVER.get("/v1/nothing"), 404,
            SERVER.send("POST", path + "/constraints", "{oops"), 400,
            SERVER.send("DELETE", path + "/constraints/c9", ""), 404,
            SERVER.send("POST", "/v1/agents/desk/run", "{}"), 400,
            SERVER.send("POST", "/v1/agents/nobody/run", run("new")), 404,
            SERVER.send("POST", "/v1/agents/desk/run", run(id)), 409);

    statuses.forEach(
        (response, status) -> {
          assertThat(response.statusCode())
              .as("%s %s", response, response.body())
              .isEqualTo(status);
          assertThat(response.headers().firstValue("Content-Type").orElse(""))
              .as("%s", response)
              .startsWith("application/problem+json");
          assertThat(Json.read(response.body(), JsonNode.class).path("detail").asText())
              .isNotBlank();
        });
    assertThat(SERVER.get("/q/openapi").body()).contains("/v1/threads/{id}/calls/{n}/prompt");
  }

  @Test
  void theApiDescriptionIsTrueOfTheRequestsAndAnswers() {
    ApiDescription api = new ApiDescription();
    String thread = "/v1/threads/{id}";
    api.send("POST", thread + "/constraints", path + "/constraints", "{\"text\":\"Be brief.\"}");
    for (String route : List.of("", "/calls", "/constraints", "/journal", "/memory", "/export")) {
      api.send("GET", thread + route, path + route, "");
    }
    api.send("GET", thread + "/calls/{n}/prompt", path + "/calls/2/prompt", "");
    api.send("GET", thread + "/results/{handle}", path + "/results/r1", "");
    api.send("PATCH", thread, path, "{\"title\":\"New\"}");
    api.send("POST", thread + "/cancel", path + "/cancel", "");
    api.send("POST", thread + "/messages", path + "/messages", "{\"id\":\"u\",\"text\":\"Hi\"}");
    client.until(frame -> frame.at("/outcome/type").asText().equals("success"));
    api.send("GET", thread + "/scenario", path + "/scenario", "");
    api.send("POST", thread + "/branches", path + "/branches", "{\"before\":\"u\"}");
    api.send("POST", "/v1/agents/{agent}/run", "/v1/agents/desk/run", run(id));
    api.send("GET", "/v1/agents/{agent}", "/v1/agents/desk", "");
    api.send("POST", "/v1/facts", "/v1/facts", "{\"key\":\"described\",\"value\":\"v\"}");
    api.send("DELETE", "/v1/facts/{key}", "/v1/facts/described", "");
    String document =
        api.send("POST", "/v1/documents", "/v1/documents", "{\"title\":\"T\",\"text\":\"Words\"}")
            .path("id")
            .asText();
    for (String route :
        List.of(
            "agents",
            "auth",
            "auth/me",
            "brand",
            "documents",
            "server",
            "shop",
            "threads",
            "usage")) {
      api.send("GET", "/v1/" + route, "/v1/" + route, "");
    }
    api.send("DELETE", "/v1/documents/{id}", "/v1/documents/" + document, "");

    assertThat(api.document.toString())
        .doesNotContain("JsonNode", "ObjectNode", "RoutingContext", "HttpServer");
    assertThat(api.document.findValuesAsText("$ref"))
        .allMatch(reference -> api.document.at(reference.substring(1)).isObject());
  }

  private static String run(String threadId) {
    return "{\"threadId\":\""
        + threadId
        + "\",\"messages\":[{\"id\":\"u\",\"role\":\"user\",\"content\":\"Hi\"}]}";
  }
}
