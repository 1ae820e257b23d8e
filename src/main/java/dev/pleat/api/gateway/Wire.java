package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model APIs, as a server speaks them. */
public enum Wire {
  CHAT("/v1/chat/completions"),
  RESPONSES("/v1/responses"),
  MESSAGES("/v1/messages");

  private final String path;

  Wire(String path) {
    this.path = path;
  }

  /** The API that a request is in, if it is for the gateway. */
  public static Optional<Wire> of(RoutingContext request) {
    String path = request.normalizedPath();
    if (path.equals("/v1/models")) {
      return Optional.of(
          request.request().headers().contains("anthropic-version") ? MESSAGES : CHAT);
    }
    return Stream.of(values()).filter(wire -> wire.path.equals(path)).findFirst();
  }

  /** The body with which this API refuses a request. */
  public String refusal(int status, String message) {
    return error(new ApiError(status, null, message)).toString();
  }

  ObjectNode error(ApiError error) {
    return this == MESSAGES ? error.forAnthropic() : error.forOpenAi();
  }

  CallerRequest read(ObjectNode body, @Nullable String betas) {
    return switch (this) {
      case CHAT -> ChatRequests.read(body);
      case RESPONSES -> ResponsesRequests.read(body);
      case MESSAGES -> MessagesRequests.read(body, betas);
    };
  }

  AnswerFormat format(ObjectNode request, RunId id) {
    return switch (this) {
      case CHAT -> new ChatFormat(request, id);
      case RESPONSES -> new ResponsesFormat(request, id);
      case MESSAGES -> new MessagesFormat(request, id);
    };
  }
}
