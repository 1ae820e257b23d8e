package dev.pleat.marketing.sending;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.sending.Report.Kind;
import java.util.List;
import java.util.Optional;

/** Reads Postmark's webhooks, each of which holds one event. */
final class Postmark {
  /** Postmark replaces the Message-ID header, but gives this one back as metadata. */
  static final String ID_HEADER = "X-PM-Metadata-pleat-id";

  private Postmark() {}

  static List<Report> reports(JsonNode event) {
    String address = event.path("Email").asText(event.path("Recipient").asText());
    String id = event.at("/Metadata/pleat-id").asText();
    return kind(event)
        .map(kind -> Report.ofEmail(kind, address, id, event.path("Details").asText("")))
        .stream()
        .toList();
  }

  private static Optional<Kind> kind(JsonNode event) {
    return switch (event.path("RecordType").asText()) {
      case "Delivery" -> Optional.of(Kind.DELIVERED);
      case "SpamComplaint" -> Optional.of(Kind.COMPLAINED);
      case "Bounce" -> bounce(event);
      // A bounce or a complaint changes the subscription too, and has its own event.
      case "SubscriptionChange" ->
          Optional.of(Kind.UNSUBSCRIBED)
              .filter(
                  any ->
                      event.path("SuppressSending").asBoolean()
                          && event.path("SuppressionReason").asText().equals("ManualSuppression"));
      default -> Optional.empty();
    };
  }

  /** Postmark also calls delays and automatic replies bounces. */
  private static Optional<Kind> bounce(JsonNode event) {
    return switch (event.path("Type").asText()) {
      case "HardBounce", "BadEmailAddress" ->
          Optional.of(Report.hardBounce(event.path("Details").asText("")));
      case "SpamComplaint" -> Optional.of(Kind.COMPLAINED);
      case "Unsubscribe" -> Optional.of(Kind.UNSUBSCRIBED);
      case "SoftBounce",
          "DnsError",
          "SpamNotification",
          "Blocked",
          "DMARCPolicy",
          "SMTPApiError",
          "ManuallyDeactivated" ->
          Optional.of(Kind.UNDELIVERED);
      default -> Optional.empty();
    };
  }
}
