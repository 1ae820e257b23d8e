package dev.pleat.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pleat.json.Json;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Stand-ins for a credential in a socket's address, where a browser can set no header. A ticket
 * opens sockets and nothing else, for half a minute, on any replica that has the same secret.
 */
public final class Tickets {
  static final Duration LIFE = Duration.ofSeconds(30);
  private static final String ALGORITHM = "HmacSHA256";

  private final SecretKeySpec secret;
  private final Clock clock;

  record Signed(User user, Instant until) {}

  public Tickets(String secret, Clock clock) {
    this.secret = new SecretKeySpec(("ticket:" + secret).getBytes(UTF_8), ALGORITHM);
    this.clock = clock;
  }

  String issue(User user) {
    return sign(encode(Json.write(new Signed(user, clock.instant().plus(LIFE))).getBytes(UTF_8)));
  }

  /**
   * The user who was given a ticket, with the roles and the expiry that their token had.
   *
   * @throws NotSignedIn if it is forged or has expired
   */
  public User redeem(String ticket) {
    String body = ticket.substring(0, Math.max(0, ticket.indexOf('.')));
    if (!MessageDigest.isEqual(ticket.getBytes(UTF_8), sign(body).getBytes(UTF_8))) {
      throw new NotSignedIn("That is not a ticket from POST /v1/auth/tickets.");
    }
    Signed signed = Json.read(new String(Base64.getUrlDecoder().decode(body), UTF_8), Signed.class);
    Instant now = clock.instant();
    if (now.isAfter(signed.until())
        || now.isAfter(requireNonNullElse(signed.user().expires(), now))) {
      throw new NotSignedIn("The ticket has expired. Get another from POST /v1/auth/tickets.");
    }
    return signed.user();
  }

  private String sign(String body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(secret);
      return body + "." + encode(mac.doFinal(body.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
