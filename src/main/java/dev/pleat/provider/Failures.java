package dev.pleat.provider;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Classifies a provider's error as temporary, permanent or an overflow. Servers use different
 * statuses and codes for a full context or an empty account, so the message is checked first.
 */
final class Failures {
  private static final int MAX_MESSAGE_LENGTH = 600;
  private static final int UNKNOWN_STATUS = 0;

  private static final Pattern OVERFLOW =
      anyOf(
          "context.(length|window|size).(has been )?exceeded",
          "maximum (context|prompt) length",
          "(exceeds?|(greater|longer) than) [\\w' ]{0,30}context",
          "(prompt|input) is too long",
          "input token count.{0,30} exceeds",
          "reduce the length of the messages",
          "exceeded model token limit",
          "request.too.large");

  private static final Pattern NO_CREDIT =
      anyOf("insufficient.(quota|balance|credit)", "credit balance", "billing_", "spend.limit");

  /** The codes of permanent errors, for those that arrive inside a stream and so have no status. */
  private static final Pattern REFUSED =
      anyOf("invalid_(request|api_key)", "(authentication|permission|not_found)_error");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}(\\.\\d+)?");

  private Failures() {}

  static boolean isError(JsonNode event) {
    return event.hasNonNull("error") || event.path("object").asText().equals("error");
  }

  /** A response whose status is not a success. */
  static ModelFailure refused(
      Endpoint endpoint, int status, Function<String, @Nullable String> header, String body) {
    ErrorBody report = ErrorBody.of(body);
    Kind kind = kind(status, report);
    if (kind == Kind.TEMPORARY && "false".equals(header.apply("x-should-retry"))) {
      kind = Kind.PERMANENT;
    }
    String message = "The model's provider answered " + status + quote(endpoint, report.message());
    return new ModelFailure(kind, message, retryAfter(header));
  }

  /** An error inside a response that began as a success. */
  static ModelFailure inStream(Endpoint endpoint, String body) {
    ErrorBody report = ErrorBody.of(body);
    String message = "The model's provider reported an error" + quote(endpoint, report.message());
    return new ModelFailure(kind(report.status(), report), message);
  }

  /** A request that got no response at all. */
  static ModelFailure unanswered(Endpoint endpoint, Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String reason = requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return new ModelFailure(
        Kind.TEMPORARY, "No answer from the model at " + endpoint.url() + quote(endpoint, reason));
  }

  private static Kind kind(int status, ErrorBody report) {
    String words = report.codes() + " " + report.message();
    if (status == 413 || OVERFLOW.matcher(words).find()) {
      return Kind.OVERFLOW;
    }
    if (NO_CREDIT.matcher(words).find()) {
      return Kind.PERMANENT;
    }
    boolean temporary =
        switch (status) {
          case UNKNOWN_STATUS -> !REFUSED.matcher(report.codes()).find();
          case 408, 409, 429 -> true;
          default -> status >= 500 && status != 501;
        };
    return temporary ? Kind.TEMPORARY : Kind.PERMANENT;
  }

  private static @Nullable Duration retryAfter(Function<String, @Nullable String> header) {
    String millis = header.apply("retry-after-ms");
    if (millis != null && NUMBER.matcher(millis).matches()) {
      return Duration.ofMillis(Math.round(Double.parseDouble(millis)));
    }
    String when = header.apply("retry-after");
    if (when == null) {
      return null;
    }
    if (NUMBER.matcher(when).matches()) {
      return Duration.ofMillis(Math.round(Double.parseDouble(when) * 1000));
    }
    try {
      ZonedDateTime date = ZonedDateTime.parse(when, DateTimeFormatter.RFC_1123_DATE_TIME);
      Duration wait = Duration.between(Instant.now(), date.toInstant());
      return wait.isNegative() ? Duration.ZERO : wait;
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /** Redacts the key before shortening the text, because a key cut in half would not be found. */
  private static String quote(Endpoint endpoint, String said) {
    String text = endpoint.redact(said).strip();
    if (text.isEmpty()) {
      return ".";
    }
    return ": "
        + (text.length() > MAX_MESSAGE_LENGTH ? text.substring(0, MAX_MESSAGE_LENGTH) + "…" : text);
  }

  private static Pattern anyOf(String... patterns) {
    return Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE);
  }

  /** An error's body, which may be nested, flat, inside an array or not JSON at all. */
  private record ErrorBody(String message, String codes, int status) {
    static ErrorBody of(String body) {
      JsonNode json = Json.parse(body).orElseGet(Json::object);
      JsonNode outer = json.isArray() ? json.path(0) : json;
      JsonNode error = outer.hasNonNull("error") ? outer.path("error") : outer;
      String codes =
          Stream.of("/type", "/code", "/details/error_code")
              .map(field -> error.at(field).asText())
              .collect(joining(" "));
      int code = error.path("code").asInt();
      return new ErrorBody(
          error.isTextual() ? error.asText() : error.path("message").asText(body),
          codes,
          code >= 400 && code < 600 ? code : UNKNOWN_STATUS);
    }
  }
}
