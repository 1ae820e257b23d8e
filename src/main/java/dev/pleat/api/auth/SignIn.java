package dev.pleat.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.vertx.core.http.HttpServerRequest;
import java.security.MessageDigest;

/** How a server tells who is calling. */
public sealed interface SignIn permits SignIn.None, SignIn.SharedKey, Issuer {
  /** Its name at {@code /v1/auth}. */
  String mode();

  /**
   * The user behind a request. It may block only if {@link #blocks} says so.
   *
   * @param bearer the request's credential, or empty text
   * @throws NotSignedIn if that is no good
   */
  User check(String bearer);

  /**
   * A request's credential, or empty text. Anthropic's SDKs send theirs in a header of their own.
   */
  static String bearerOf(HttpServerRequest request) {
    String[] parts = requireNonNullElse(request.getHeader("Authorization"), "").split(" +", 2);
    return parts.length == 2 && parts[0].equalsIgnoreCase("Bearer")
        ? parts[1].strip()
        : requireNonNullElse(request.getHeader("x-api-key"), "").strip();
  }

  default boolean blocks() {
    return false;
  }

  /** Everyone is the local user. Only for a server on loopback. */
  record None() implements SignIn {
    @Override
    public String mode() {
      return "none";
    }

    @Override
    public User check(String bearer) {
      return User.LOCAL;
    }
  }

  /** Whoever knows the key is the local user. */
  final class SharedKey implements SignIn {
    private final byte[] key;

    public SharedKey(String key) {
      this.key = key.getBytes(UTF_8);
    }

    /** Compares in constant time, so that timing reveals nothing of the key. */
    public boolean matches(String bearer) {
      return MessageDigest.isEqual(bearer.getBytes(UTF_8), key);
    }

    @Override
    public String mode() {
      return "key";
    }

    @Override
    public User check(String bearer) {
      if (!matches(bearer)) {
        throw new NotSignedIn("Send this server's key in the header Authorization: Bearer KEY.");
      }
      return User.LOCAL;
    }
  }
}
