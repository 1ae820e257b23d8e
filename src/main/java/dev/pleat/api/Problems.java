package dev.pleat.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import dev.pleat.api.gateway.Wire;
import dev.pleat.async.Unavailable;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Refusal;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Turns every failure of a route into RFC 9457 problem details. */
public class Problems {
  private static final Duration LONGEST_REFUSED_BODY = Duration.ofSeconds(10);
  private static final int RETRY_SECONDS = 5;
  private static final String MEDIA_TYPE = "application/problem+json";
  private static final Logger LOG = Logger.getLogger(Problems.class);

  @ServerExceptionMapper
  Response refused(Refusal refusal) {
    return problem(statusOf(refusal), refusal.getMessage());
  }

  public static int statusOf(Refusal refusal) {
    return switch (refusal.kind()) {
      case INVALID -> 400;
      case FORBIDDEN -> 403;
      case NOT_FOUND -> 404;
      case CONFLICT -> 409;
      case TOO_LARGE -> 413;
      case TOO_MANY -> 429;
    };
  }

  @ServerExceptionMapper
  Response tooNew(ThreadLog.NewerFormat failure) {
    return problem(409, String.valueOf(failure.getMessage()));
  }

  @ServerExceptionMapper({JsonProcessingException.class, MismatchedInputException.class})
  Response unreadable(JsonProcessingException failure) {
    return problem(
        400,
        "The body is not the JSON that this route takes: "
            + Excerpt.of(failure.getOriginalMessage(), 300));
  }

  @ServerExceptionMapper
  Response web(WebApplicationException failure) {
    if (failure.getCause() instanceof JsonProcessingException json) {
      return unreadable(json);
    }
    // JAX-RS answers 404 for a parameter that it cannot convert.
    if (failure.getCause() instanceof IllegalArgumentException parameter) {
      return problem(
          400,
          "A parameter has the wrong form: "
              + Excerpt.of(String.valueOf(parameter.getMessage()), 200));
    }
    int status = failure.getResponse().getStatus();
    return problem(
        status,
        status == 404
            ? "There is no such route. /q/openapi lists them."
            : String.valueOf(failure.getMessage()));
  }

  @ServerExceptionMapper
  Response fault(Exception failure) {
    Optional<Unavailable> outage = Unavailable.behind(failure);
    if (outage.isPresent()) {
      LOG.warn("A request was answered with 503", failure);
      return Response.fromResponse(problem(503, outage.get().advice()))
          .header("Retry-After", RETRY_SECONDS)
          .build();
    }
    LOG.error("A request failed", failure);
    return problem(500, "The request failed; the server's log has the details.");
  }

  /**
   * Refuses a request from a filter. Its body is read and dropped, because most clients read no
   * answer until they have sent it all.
   */
  public static void send(RoutingContext context, int status, String detail) {
    HttpServerRequest request = context.request();
    if (!request.isEnded()) {
      long timer =
          context
              .vertx()
              .setTimer(LONGEST_REFUSED_BODY.toMillis(), late -> request.connection().close());
      request.endHandler(end -> context.vertx().cancelTimer(timer)).resume();
    }
    Optional<Wire> api = Wire.of(context);
    context
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", api.isPresent() ? "application/json" : MEDIA_TYPE)
        .end(api.map(wire -> wire.refusal(status, detail)).orElseGet(() -> body(status, detail)));
  }

  private static String body(int status, String detail) {
    Response.Status known = Response.Status.fromStatusCode(status);
    return Json.object()
        .put("type", "about:blank")
        .put("title", known == null ? "Error" : known.getReasonPhrase())
        .put("status", status)
        .put("detail", detail)
        .toString();
  }

  private static Response problem(int status, String detail) {
    return Response.status(status).type(MEDIA_TYPE).entity(body(status, detail)).build();
  }
}
