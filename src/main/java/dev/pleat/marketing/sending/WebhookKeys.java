package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pleat.outbound.Hmac;
import java.util.Base64;
import java.util.Optional;

/** Checks that a report about email comes from the shop's provider. With no key set, none does. */
public final class WebhookKeys {
  private final Optional<String> password;
  private final Optional<SendGrid> sendGrid;

  public WebhookKeys(SendingSettings settings) {
    this.password = settings.webhookSecret();
    this.sendGrid = settings.sendgridWebhookKey().map(SendGrid::new);
  }

  /** Whether an Authorization header has the secret as its password, under any user name. */
  boolean hasPassword(String authorization) {
    try {
      byte[] login = Base64.getDecoder().decode(authorization.replaceFirst("(?i)^Basic +", ""));
      String given = new String(login, UTF_8).replaceFirst("^[^:]*:", "");
      return password.filter(secret -> Hmac.same(secret, given)).isPresent();
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }

  boolean signedBySendGrid(String timestamp, byte[] body, String signature) {
    return sendGrid.filter(key -> key.signed(timestamp, body, signature)).isPresent();
  }
}
