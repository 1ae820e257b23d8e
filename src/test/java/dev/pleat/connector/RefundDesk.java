package dev.pleat.connector;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Script;
import dev.pleat.tool.Agent;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A back end on loopback that records what reaches it, and an agent file with its tools. */
final class RefundDesk implements AutoCloseable {
  static final String TOOLS =
      """
    builtins: [delegate]
    tools:
      get_order:
        description: Reads an order.
        parameters: {type: object, properties: {order: {type: string}}, required: [order]}
        http: {url: '${API}/get_order'}
        repeatable: true
      refund:
        description: Refunds an order.
        parameters:
          type: object
          properties: {order: {type: string}, amount: {type: number}, n: {type: integer}, status: {type: integer}}
          required: [order]
        http: {url: '${API}/refund'}
      close:
        description: Closes the ticket.
        http: {url: '${API}/close'}
    """;

  /** One request to the back end. An argument named status sets the status of its answer. */
  record Request(String path, JsonNode body) {}

  final List<Request> requests = new CopyOnWriteArrayList<>();
  final AgentFolder folder;
  volatile Consumer<Request> onRequest = request -> {};
  volatile String ruling = "{}";
  volatile String result = "{\"total\": 80.50}";
  private final Vertx vertx = Vertx.vertx();

  RefundDesk(Path path) {
    folder = new AgentFolder(path);
    int port =
        vertx
            .createHttpServer()
            .requestHandler(
                request -> request.body().onSuccess(body -> answer(request, body.toString())))
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
    folder.environment.put("API", "http://127.0.0.1:" + port);
  }

  private void answer(HttpServerRequest http, String body) {
    Request request = new Request(http.path(), Json.read(body, JsonNode.class));
    onRequest.accept(request);
    requests.add(request);
    http.response()
        .setStatusCode(request.body().path("status").asInt(200))
        .end(http.path().equals("/rule") ? ruling : result);
  }

  Agent agent(String yaml) {
    return folder.read(TOOLS + yaml);
  }

  /** The amounts of the refunds that reached the back end. */
  List<Double> refunds() {
    return requests.stream()
        .filter(each -> each.path().equals("/refund"))
        .map(each -> each.body().path("amount").asDouble())
        .toList();
  }

  static ToolCall refund(String order, Object amount) {
    return Script.call("refund", "{'order':'" + order + "','amount':" + amount + "}");
  }

  static ToolCall lookUp(String order) {
    return Script.call("get_order", "{'order':'" + order + "'}");
  }

  @Override
  public void close() {
    folder.close();
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}
