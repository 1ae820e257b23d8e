package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.EVENTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.Reach;
import dev.pleat.tool.Refusal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CustomerImportTest extends OnBothDatabases {
  private static final String BY_EMAIL = "{'field':'reachable','op':'=','value':'email'}";

  @Test
  void shopifyCustomersLoseTheirApostrophesAndKeepTheirOtherColumns() {
    ImportReport report =
        shop.load(
            CUSTOMERS,
            """
            Customer ID,First Name,Last Name,Email,Accepts Email Marketing,Phone,Accepts SMS Marketing,Default Address Country Code,Tags,Skin Type
            '701,<b>Gus</b>,O'Neill,gus@example.com,yes,'+33 6 12 34 56 78,yes,FR,"vip, trade",dry
            '702,Ida,,not an address,yes,,no,GB,,
            """);

    Profile gus = shop.profile("701");
    assertThat(List.of(gus.firstName(), gus.phone(), gus.country()))
        .containsExactly("<b>Gus</b>", "+33612345678", "France");
    assertThat(gus.reachableBy()).containsExactly("email", "sms");
    assertThat(gus.attributes()).isEqualTo(Map.of("skin_type", "dry"));
    assertThat(shop.who("{'field':'tag','op':'=','value':'Trade'}")).containsExactly("701");
    assertThat(shop.profile("702").reachableBy()).isEmpty();
    assertThat(report.problems())
        .singleElement()
        .extracting(ImportReport.Problem::line)
        .isEqualTo(3L);
  }

  @Test
  void klaviyoSuppressionsOverrideConsent() {
    shop.load(
        CUSTOMERS,
        """
        Email,Phone Number,Country,Email Marketing Consent,Email Suppressions
        a@example.com,,,SUBSCRIBED,[]
        b@example.com,,,SUBSCRIBED,"[{""reason"": ""HARD_BOUNCE""}]"
        c@example.com,,,UNSUBSCRIBED,
        d@example.com,,,NEVER_SUBSCRIBED,
        ,+15550100,,,
        """);

    assertThat(shop.everyone().matched()).isEqualTo(5);
    assertThat(shop.who(BY_EMAIL)).containsExactly("a@example.com");
  }

  @Test
  void mailchimpFilesAreToldApartByTheirTimes() {
    shop.load(
        CUSTOMERS,
        "Email Address,First Name,OPTIN_TIME,UNSUB_TIME\nb@example.com,Bo,2024-01-01 10:00:00,2024-05-01 10:00:00");
    shop.load(
        CUSTOMERS,
        "Email Address,OPTIN_TIME,CLEAN_TIME\nc@example.com,2024-01-01 10:00:00,2024-05-01 10:00:00");
    shop.load(
        CUSTOMERS,
        """
        Email Address,First Name,First Name,OPTIN_TIME,CONFIRM_TIME,TIMEZONE
        a@example.com,,Al,,2024-01-01 10:00:00,america/new_york
        b@example.com,Bo,,2024-01-01 10:00:00,,
        """);

    assertThat(shop.who(BY_EMAIL)).containsExactly("a@example.com");
    assertThat(shop.profile("a@example.com").firstName()).isEqualTo("Al");
    assertThat(shop.profile("a@example.com").zone()).isEqualTo(ZoneId.of("America/New_York"));
  }

  @Test
  void unknownConsentIsNoConsentUntilSomeoneVouchesForIt() {
    assertThat(shop.load(CUSTOMERS, "Email\na@example.com").problems().get(0).message())
        .contains("consent=email");
    assertThat(shop.who(BY_EMAIL)).isEmpty();

    shop.load(CUSTOMERS, "Email\na@example.com", "consent=email");
    assertThat(shop.who(BY_EMAIL)).containsExactly("a@example.com");
  }

  @Test
  void noImportLiftsAnOptOutEvenUnderAnotherIdOrAddress() {
    shop.load(
        CUSTOMERS,
        "ID,Email,Consent\n1,a@example.com,yes\n2,b@example.com,unsubscribed\n3,c@example.com,never_subscribed");
    long first = shop.profile("1").id();
    database.change(sql -> Consent.unsubscribe(sql, first, Channel.EMAIL, Instant.EPOCH));

    shop.load(
        CUSTOMERS,
        "ID,Email,Consent\n1,new@example.com,yes\n2,b@example.com,yes\n3,c@example.com,yes\n4,a@example.com,yes");
    assertThat(shop.who(BY_EMAIL)).containsExactly("3");

    database.change(sql -> Consent.subscribe(sql, first, Channel.EMAIL));
    assertThat(shop.who(BY_EMAIL)).containsExactly("1", "3");
  }

  @Test
  void anUnsubscribeLinkStillWorksAfterItsCustomerWasMerged() {
    shop.load(CUSTOMERS, "ID,Email,Consent\n,a@example.com,yes\n7,,");
    long mailed = shop.profile("a@example.com").id();
    shop.load(CUSTOMERS, "ID,Email\n7,a@example.com");
    assertThat(shop.who(BY_EMAIL)).containsExactly("7");

    database.change(sql -> Consent.unsubscribe(sql, mailed, Channel.EMAIL, Instant.EPOCH));

    assertThat(shop.who(BY_EMAIL)).isEmpty();
    assertThat(database.<Reach>read(sql -> Consent.reach(sql, mailed, Channel.EMAIL)).verdict())
        .isEqualTo(Reach.Verdict.SUPPRESSED);
  }

  @Test
  void segmentMessagesAreTakenSinglyOrInABatchAndOnlyOnce() {
    shop.load(CUSTOMERS, "ID,Email\n7,a@example.com");
    String identify =
        """
        {"type": "identify", "messageId": "m1", "userId": "u9",
         "traits": {"email": "A@example.com", "firstName": "Al", "plan": "gold"}}""";
    String track =
        """
        {"type": "track", "messageId": "m2", "userId": "u9", "event": "Order Completed",
         "timestamp": "2026-03-01T10:00:00.000Z", "properties": {"revenue": 25.125, "total": 30}}""";
    String anonymous = "{\"type\": \"track\", \"anonymousId\": \"x\", \"event\": \"Viewed\"}";

    assertThat(shop.load(EVENTS, identify).imported()).isEqualTo(1);
    ImportReport report =
        shop.load(
            EVENTS, "{\"batch\": [" + String.join(",", identify, track, track, anonymous) + "]}");

    assertThat(List.of(report.imported(), report.skipped())).containsExactly(1L, 3L);
    assertThat(shop.who("{'field':'event_count','of':'order completed','op':'=','value':1}"))
        .containsExactly("7");
    assertThat(shop.who("{'field':'attribute','of':'plan','op':'=','value':'gold'}"))
        .containsExactly("7");
    assertThat(shop.number("SELECT revenue FROM customer_events")).isEqualTo(25_125_000);
  }

  @Test
  void brokenJsonStoresNothing() {
    assertThatThrownBy(
            () ->
                shop.load(
                    EVENTS,
                    "{\"type\": \"track\", \"userId\": \"1\", \"event\": \"A\"}\n{\"batch\": [{\"type\": "))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("line 2");
    assertThat(shop.everyone().matched()).isZero();
  }
}
