package dev.pleat.connector.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.connector.config.Secrets;
import dev.pleat.tool.CallerValues;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Uni;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a URL or a header can say of the user for whom a call runs: {@code user}, {@code token},
 * {@code context.NAME} and {@code claims.NAME}.
 */
public record UserValues(Invocation call, @Nullable String token) {
  static final String USER = "user";
  static final String TOKEN = "token";

  private static final String NO_TOKEN =
      "This call needs the user's sign-in token, but that has expired or was never given, so nothing was sent. Ask the user to sign in and send another message, then call again.";

  static boolean isName(String name) {
    return name.equals(USER) || name.equals(TOKEN) || CallerValues.isName(name);
  }

  /**
   * Does a tool's work with these values. A {@link Refusal} becomes a failed outcome, and the token
   * is hidden wherever the outcome quotes it.
   *
   * @param headers the token is fetched only if they ask for it
   */
  public static Uni<Outcome> with(
      Invocation call,
      HeaderTemplates headers,
      UserTokens tokens,
      Function<UserValues, Uni<Outcome>> work) {
    Uni<Optional<String>> token =
        headers.holdsToken() ? tokens.of(call) : Uni.createFrom().item(Optional.empty());
    return token
        .map(text -> new UserValues(call, text.orElse(null)))
        .chain(values -> work.apply(values).map(values::withoutToken))
        .onFailure(Refusal.class)
        .recoverWithItem(refusal -> Outcome.failure(String.valueOf(refusal.getMessage())));
  }

  /** Refuses if there is no such value: a request without its tenant, say, must not be sent. */
  public JsonNode get(String name) {
    return switch (name) {
      case USER -> TextNode.valueOf(call.user());
      case TOKEN ->
          TextNode.valueOf(Optional.ofNullable(token).orElseThrow(() -> Refusal.invalid(NO_TOKEN)));
      default -> CallerValues.get(name, call.sender());
    };
  }

  private Outcome withoutToken(Outcome outcome) {
    return token == null ? outcome : Secrets.ofToken(token).hide(outcome);
  }
}
