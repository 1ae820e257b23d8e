package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.app.StartupProblem;
import dev.pleat.marketing.sending.Report.Kind;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Verifies and reads SendGrid's signed Event Webhook. */
final class SendGrid {
  private final PublicKey key;

  /** Takes the verification key as SendGrid shows it, in Base64. */
  SendGrid(String verificationKey) {
    try {
      var encoded = new X509EncodedKeySpec(Base64.getDecoder().decode(verificationKey.strip()));
      this.key = KeyFactory.getInstance("EC").generatePublic(encoded);
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new StartupProblem(
          "PLEAT_SENDGRID_WEBHOOK_KEY must be the verification key of SendGrid's signed Event Webhook.");
    }
  }

  /** Whether SendGrid made this request: it signs the timestamp, then the body's exact bytes. */
  boolean signed(String timestamp, byte[] body, String signature) {
    try {
      Signature check = Signature.getInstance("SHA256withECDSA");
      check.initVerify(key);
      check.update(timestamp.getBytes(UTF_8));
      check.update(body);
      return check.verify(Base64.getDecoder().decode(signature));
    } catch (GeneralSecurityException | IllegalArgumentException malformed) {
      return false;
    }
  }

  static List<Report> reports(JsonNode events) {
    List<Report> reports = new ArrayList<>();
    for (JsonNode event : events) {
      String address = event.path("email").asText();
      String reason = event.path("reason").asText();
      String id = event.path("smtp-id").asText();
      kind(event, reason).ifPresent(kind -> reports.add(Report.ofEmail(kind, address, id, reason)));
      if (event.path("event").asText().equals("dropped")) {
        reports.add(Report.ofEmail(Kind.UNDELIVERED, address, id, reason));
      }
    }
    return reports;
  }

  private static Optional<Kind> kind(JsonNode event, String reason) {
    return switch (event.path("event").asText()) {
      case "delivered" -> Optional.of(Kind.DELIVERED);
      case "spamreport" -> Optional.of(Kind.COMPLAINED);
      case "unsubscribe", "group_unsubscribe" -> Optional.of(Kind.UNSUBSCRIBED);
      case "bounce" ->
          Optional.of(
              event.path("type").asText().equals("blocked")
                  ? Kind.UNDELIVERED
                  : Report.hardBounce(reason));
      case "dropped" -> dropped(reason);
      default -> Optional.empty();
    };
  }

  /** SendGrid drops mail to the addresses on its own suppression lists. */
  private static Optional<Kind> dropped(String reason) {
    return switch (reason) {
      case "Bounced Address", "Invalid" -> Optional.of(Kind.BOUNCED);
      case "Spam Reporting Address" -> Optional.of(Kind.COMPLAINED);
      case "Unsubscribed Address" -> Optional.of(Kind.UNSUBSCRIBED);
      default -> Optional.empty();
    };
  }
}
