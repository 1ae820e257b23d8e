package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.api.Problems;
import dev.pleat.async.Unavailable;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A failure, as a caller of the model APIs is told of it. */
final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;
  static final String APPROVAL = "approval_required";
  private static final Logger LOG = Logger.getLogger(ApiError.class);

  private final int status;
  private final @Nullable String code;

  /** The code is that of a turn's ending, and is absent if no turn began. */
  ApiError(int status, @Nullable String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  static ApiError of(Throwable failure) {
    if (failure instanceof ApiError known) {
      return known;
    }
    if (failure instanceof Refusal refusal) {
      return new ApiError(Problems.statusOf(refusal), null, refusal.getMessage());
    }
    Optional<Unavailable> outage = Unavailable.behind(failure);
    if (outage.isPresent()) {
      LOG.warn("A request to the gateway was answered with 503", failure);
      return new ApiError(503, null, outage.get().advice());
    }
    LOG.error("A request to the gateway failed", failure);
    return new ApiError(500, null, "The request failed; the server's log has the details.");
  }

  int status() {
    return status;
  }

  @Nullable String code() {
    return code;
  }

  ObjectNode forOpenAi() {
    String type =
        switch (status) {
          case 401 -> "authentication_error";
          case 403 -> "permission_error";
          case 429 -> "rate_limit_error";
          default -> status >= 500 ? "server_error" : "invalid_request_error";
        };
    ObjectNode body = Json.object();
    body.putObject("error")
        .put("message", getMessage())
        .put("type", type)
        .putNull("param")
        .put("code", code);
    return body;
  }

  ObjectNode forAnthropic() {
    String type =
        switch (status) {
          case 401 -> "authentication_error";
          case 403 -> "permission_error";
          case 404 -> "not_found_error";
          case 413 -> "request_too_large";
          case 429 -> "rate_limit_error";
          case 503, 529 -> "overloaded_error";
          default -> status >= 500 ? "api_error" : "invalid_request_error";
        };
    ObjectNode body = Json.object().put("type", "error");
    body.putObject("error").put("type", type).put("message", getMessage()).put("code", code);
    return body;
  }
}
