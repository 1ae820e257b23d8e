package dev.pleat.marketing.sending;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.sending.Report.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;

/** Reads Amazon SES's notifications and published events, as Amazon SNS posts them. */
final class Ses {
  private static final Logger LOG = Logger.getLogger(Ses.class);

  private Ses() {}

  static List<Report> reports(JsonNode post) {
    if (post.path("Type").asText().equals("SubscriptionConfirmation")) {
      LOG.warnf(
          "To receive Amazon SES's reports from %s, open %s",
          post.path("TopicArn"), post.path("SubscribeURL"));
      return List.of();
    }
    // With raw message delivery there is no envelope.
    JsonNode event =
        post.has("Message")
            ? Json.parse(post.path("Message").asText()).orElseGet(Json::object)
            : post;
    String id = messageId(event.path("mail"));
    List<Report> reports = new ArrayList<>();
    for (JsonNode to : event.at("/bounce/bouncedRecipients")) {
      JsonNode bounce = event.path("bounce");
      String reply = to.path("diagnosticCode").asText(bounce.path("bounceSubType").asText());
      Kind kind =
          bounce.path("bounceType").asText().equals("Permanent")
              ? Report.hardBounce(reply)
              : Kind.UNDELIVERED;
      reports.add(Report.ofEmail(kind, to.path("emailAddress").asText(), id, reply));
    }
    if (!event.at("/complaint/complaintFeedbackType").asText().equals("not-spam")) {
      for (JsonNode to : event.at("/complaint/complainedRecipients")) {
        reports.add(Report.ofEmail(Kind.COMPLAINED, to.path("emailAddress").asText(), id, ""));
      }
    }
    for (JsonNode to : event.at("/delivery/recipients")) {
      reports.add(Report.ofEmail(Kind.DELIVERED, to.asText(), id, ""));
    }
    return reports;
  }

  /** SES replaces the Message-ID header, and reports the original headers only if it is told to. */
  private static String messageId(JsonNode mail) {
    for (JsonNode header : mail.path("headers")) {
      if (header.path("name").asText().equalsIgnoreCase(Postmark.ID_HEADER)) {
        return header.path("value").asText();
      }
    }
    return "";
  }
}
