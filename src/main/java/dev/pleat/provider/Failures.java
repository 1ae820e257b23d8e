package dev.pleat.provider;

import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import dev.pleat.text.FailureReason;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
          "too large for model",
          "request.too.large");

  private static final Pattern NO_CREDIT =
      anyOf("insufficient.(quota|balance|credit)", "credit balance", "billing_", "spend.limit");

  /**
   * Gemini asks for a wait of some seconds even when the quota is spent for the day, or is zero.
   */
  private static final Pattern NO_QUOTA_TODAY = anyOf("quotaId\\W+\\w+PerDay", "limit: 0,");

  private static final Pattern BUSY =
      anyOf("overload", "rate.?limit", "resource.exhausted", "too.many.requests", "slow.down");

  /** The codes of permanent errors, for those that arrive inside a stream and so have no status. */
  private static final Pattern REFUSED =
      anyOf(
          "invalid_(request|api_key|prompt|image)",
          "_policy",
          "(authentication|permission|not_found)_error");

  private static final Pattern PAGE_TITLE = anyOf("<title>([^<]{1,200})</title>");

  private Failures() {}

  /** A response whose status is not a success. */
  static ModelFailure refused(
      Endpoint endpoint, int status, Function<String, @Nullable String> header, String body) {
    ErrorBody error = ErrorBody.of(body);
    Kind kind = kind(status, error, body);
    if (kind == Kind.TEMPORARY && "false".equals(header.apply("x-should-retry"))) {
      kind = Kind.PERMANENT;
    }
    String message = "The model's provider answered " + status + quote(endpoint, error.message());
    return new ModelFailure(kind, message, RetryDelay.of(header, body), implied(status, error));
  }

  /** An error inside a response that began as a success. */
  static ModelFailure inStream(Endpoint endpoint, String body) {
    ErrorBody error = ErrorBody.of(body);
    String message = "The model's provider reported an error" + quote(endpoint, error.message());
    return new ModelFailure(
        kind(error.status(), error, body),
        message,
        RetryDelay.in(body),
        implied(error.status(), error));
  }

  static ModelFailure silent(Endpoint endpoint, Duration limit) {
    return new ModelFailure(
        Kind.TEMPORARY,
        "The model at %s sent nothing for %d seconds. If it needs longer, raise PLEAT_LIMITS_MODEL_SILENCE."
            .formatted(endpoint.url(), limit.toSeconds()));
  }

  /** An overload can also come as a 500 or inside a stream, where only its words identify it. */
  private static int implied(int status, ErrorBody error) {
    boolean vague = status == UNKNOWN_STATUS || status >= 500;
    return vague && BUSY.matcher(error.codes() + " " + error.message()).find() ? 529 : status;
  }

  /** A request that got no response at all. */
  static ModelFailure unanswered(Endpoint endpoint, Throwable failure) {
    String reason = FailureReason.of(failure);
    return new ModelFailure(
        Kind.TEMPORARY, "No answer from the model at " + endpoint.url() + quote(endpoint, reason));
  }

  private static Kind kind(int status, ErrorBody error, String body) {
    String words = error.codes() + " " + error.message();
    if (status == 413 || OVERFLOW.matcher(words).find()) {
      return Kind.OVERFLOW;
    }
    if (NO_CREDIT.matcher(words).find() || NO_QUOTA_TODAY.matcher(body).find()) {
      return Kind.PERMANENT;
    }
    // llama.cpp and Ollama say this with a 500.
    if (Quirk.NO_IMAGES.isNamedIn(words)) {
      return Kind.PERMANENT;
    }
    boolean temporary =
        switch (status) {
          case UNKNOWN_STATUS -> !REFUSED.matcher(error.codes()).find();
          case 408, 409, 429 -> true;
          default -> status >= 500 && status != 501;
        };
    return temporary ? Kind.TEMPORARY : Kind.PERMANENT;
  }

  /** Redacts the key before shortening the text, because a key cut in half would not be found. */
  private static String quote(Endpoint endpoint, String said) {
    String text = withoutMarkup(endpoint.redact(said).strip());
    if (text.isEmpty()) {
      return ".";
    }
    return ": "
        + (text.length() > MAX_MESSAGE_LENGTH ? text.substring(0, MAX_MESSAGE_LENGTH) + "…" : text);
  }

  /** A proxy in front of the provider answers with a web page. Only its title is worth reading. */
  private static String withoutMarkup(String said) {
    if (!said.startsWith("<")) {
      return said;
    }
    Matcher title = PAGE_TITLE.matcher(said);
    return title.find()
        ? "an error page, titled \"" + title.group(1).strip() + "\"."
        : "an error page.";
  }

  private static Pattern anyOf(String... patterns) {
    return Pattern.compile(String.join("|", patterns), Pattern.CASE_INSENSITIVE);
  }
}
