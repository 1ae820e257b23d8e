package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.TestShop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EmailReportsTest {
  private static String inShort(List<Report> reports) {
    return reports.stream()
        .map(each -> each.kind() + " " + each.address() + " " + each.message())
        .collect(joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      emptyValue = "",
      textBlock =
          """
      BOUNCED a@x.example m1       | {'notificationType':'Bounce','mail':{'headers':[{'name':'X-PM-Metadata-pleat-id','value':'m1'}]},'bounce':{'bounceType':'Permanent','bounceSubType':'General','bouncedRecipients':[{'emailAddress':'a@x.example','diagnosticCode':'smtp; 550 5.1.1 user unknown'}]}}
      UNDELIVERED a@x.example null | {'eventType':'Bounce','bounce':{'bounceType':'Permanent','bouncedRecipients':[{'emailAddress':'a@x.example','diagnosticCode':'smtp; 550 5.7.26 fails DMARC'}]}}
      UNDELIVERED a@x.example null | {'eventType':'Bounce','bounce':{'bounceType':'Transient','bounceSubType':'MailboxFull','bouncedRecipients':[{'emailAddress':'Ann <a@x.example>'}]}}
      COMPLAINED a@x.example null  | {'eventType':'Complaint','complaint':{'complainedRecipients':[{'emailAddress':'a@x.example'}]}}
      ""                           | {'eventType':'Complaint','complaint':{'complaintFeedbackType':'not-spam','complainedRecipients':[{'emailAddress':'a@x.example'}]}}
      DELIVERED a@x.example null   | {'eventType':'Delivery','delivery':{'recipients':['a@x.example']}}""")
  void sesIsReadWithOrWithoutItsEnvelope(String expected, String event) {
    JsonNode raw = TestShop.json(event);
    assertThat(inShort(Ses.reports(raw))).isEqualTo(expected);
    assertThat(
            inShort(
                Ses.reports(
                    Json.object().put("Type", "Notification").put("Message", raw.toString()))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      BOUNCED     | 'event':'bounce','type':'bounce','reason':'550 5.1.1 no such user'
      UNDELIVERED | 'event':'bounce','type':'blocked','reason':'552 over quota'
      UNDELIVERED | 'event':'bounce','type':'bounce','reason':'550 Sender verify failed'
      UNDELIVERED | 'event':'dropped','reason':'Spam Content'
      COMPLAINED  | 'event':'spamreport'""")
  void sendGridIsReadInBatches(String expected, String fields) {
    JsonNode events =
        TestShop.json(
            "[{'event':'deferred','email':'b@x.example'},{'email':'a@x.example','smtp-id':'<m1@fern.example>',"
                + fields
                + "}]");
    assertThat(inShort(SendGrid.reports(events))).isEqualTo(expected + " a@x.example m1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      emptyValue = "",
      textBlock =
          """
      BOUNCED a@x.example m1      | 'RecordType':'Bounce','Type':'HardBounce','Email':'a@x.example'
      UNDELIVERED a@x.example m1  | 'RecordType':'Bounce','Type':'DMARCPolicy','Email':'a@x.example'
      ""                          | 'RecordType':'Bounce','Type':'AutoResponder','Email':'a@x.example'
      COMPLAINED a@x.example m1   | 'RecordType':'SpamComplaint','Email':'a@x.example'
      UNSUBSCRIBED a@x.example m1 | 'RecordType':'SubscriptionChange','SuppressSending':true,'SuppressionReason':'ManualSuppression','Recipient':'a@x.example'
      ""                          | 'RecordType':'SubscriptionChange','SuppressSending':false,'Recipient':'a@x.example'""")
  void postmarkIsRead(String expected, String fields) {
    assertThat(
            inShort(
                Postmark.reports(TestShop.json("{'Metadata':{'pleat-id':'m1'}," + fields + "}"))))
        .isEqualTo(expected);
  }

  /** The example with which SendGrid tests its own libraries. */
  @Test
  void itAcceptsTheSignatureThatSendGridPublishes() {
    var sendGrid =
        new SendGrid(
            "MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE83T4O/n84iotIvIW4mdBgQ/7dAfSmpqIM8kF9mN1flpVKS3GRqe62gw+2fNNRaINXvVpiglSI8eNEc6wEA3F+g==");
    String signature =
        "MEUCIGHQVtGj+Y3LkG9fLcxf3qfI10QysgDWmMOVmxG0u6ZUAiEAyBiXDWzM+uOe5W0JuG+luQAbPIqHh89M15TluLtEZtM=";
    byte[] body =
        "[{'email':'hello@world.com','event':'dropped','reason':'Bounced Address','sg_event_id':'ZHJvcC0xMDk5NDkxOS1MUnpYbF9OSFN0T0doUTRrb2ZTbV9BLTA','sg_message_id':'LRzXl_NHStOGhQ4kofSm_A.filterdrecv-p3mdw1-756b745b58-kmzbl-18-5F5FC76C-9.0','smtp-id':'<LRzXl_NHStOGhQ4kofSm_A@ismtpd0039p1iad1.sendgrid.net>','timestamp':1600112492}]\r\n"
            .replace('\'', '"')
            .getBytes(UTF_8);
    assertThat(sendGrid.signed("1600112502", body, signature)).isTrue();
    assertThat(sendGrid.signed("1600112503", body, signature)).isFalse();
    assertThat(sendGrid.signed("1600112502", body, "not a signature")).isFalse();
  }
}
