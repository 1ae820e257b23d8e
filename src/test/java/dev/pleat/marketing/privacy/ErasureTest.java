package dev.pleat.marketing.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.campaign.CampaignResults;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.imports.ImportReport;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.sending.Outbox;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Dialect;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ErasureTest extends OnBothDatabases {
  private static final String PEOPLE =
      """
      Customer ID,Email,First Name,Last Name,Phone,Consent,Tags,Street
      zq-7,Zelda.Q@example.com,Zelda,Quill,+442079460011,yes,zebra,Zinc Lane
      8,bo@example.com,Bo,,,yes,,
      """;
  private static final String UNNUMBERED =
      "Email,Date,Item,Amount\nzelda.q@example.com,2026-02-01 10:00,Mug,12.50\nbo@example.com,2026-02-02 10:00,Mug,5\n";
  private static final String NUMBERED =
      "Order,Customer ID,Date,Item,Amount\nA1,zq-7,2026-02-03 10:00,Pot,30\n";
  private static final String EVENT =
      """
      {"type": "track", "userId": "zapp-1", "event": "Viewed", "timestamp": "2026-02-04T10:00:00Z",
       "properties": {"email": "zelda.q@example.com", "note": "Zinc Lane"}}""";
  private static final String TRACES = "(?is).*(zelda|quill|zq-7|zapp|zebra|zinc|2079460011).*";

  private TestLaunchpad pad;
  private long zelda;

  @BeforeEach
  void mailHer() {
    pad = new TestLaunchpad(database, TestLaunchpad.noon(), Map.of());
    shop = pad.data;
    shop.load(Kind.ORDERS, UNNUMBERED);
    shop.load(Kind.ORDERS, NUMBERED);
    shop.load(Kind.CUSTOMERS, PEOPLE);
    shop.load(Kind.CUSTOMERS, "Customer ID,Country,Time Zone\nzq-7,France,Zelda Quill\n");
    shop.load(Kind.EVENTS, EVENT);
    shop.segments.create("Everyone", Condition.EVERYONE, "everyone");
    pad.template(Channel.EMAIL, "Hello {{ customer.first_name }}", "<p>First</p>");
    pad.launch(
        "{'steps':[{'type':'message','templates':['tpl-1']},{'type':'delay','duration':'1d'},{'type':'message','templates':['tpl-1']}]}");
    pad.settle();
    zelda = shop.profile("zq-7").id();
    database.change(sql -> Consent.unsubscribe(sql, zelda, Channel.SMS, Instant.EPOCH));
  }

  /** The tables in which any value names her. Every table is searched, also those added later. */
  private List<String> tablesThatNameHer() {
    return database.read(
        sql -> {
          List<String> found = new ArrayList<>();
          for (String table :
              sql.texts(
                  dialect == Dialect.SQLITE
                      ? "SELECT name FROM sqlite_schema WHERE type = 'table'"
                      : "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")) {
            Clause.of("SELECT * FROM " + table)
                .forEach(
                    sql,
                    row -> {
                      for (int place = 1; place <= row.getMetaData().getColumnCount(); place++) {
                        if (!table.equals("link_secret")
                            && String.valueOf(row.getString(place)).matches(TRACES)) {
                          found.add(table);
                        }
                      }
                    });
          }
          return found;
        });
  }

  @Test
  void theExportHoldsAllThatIsKnownOfHerAndNothingOfOthers() {
    JsonNode data = new CustomerData(shop.shop, shop.profiles).export(zelda);
    assertThat(data.at("/profile/attributes/street").asText()).isEqualTo("Zinc Lane");
    assertThat(data.path("orders").findValuesAsText("net")).containsExactly("12.50", "30.00");
    assertThat(data.path("orderLines").findValuesAsText("name")).containsExactly("Mug", "Pot");
    assertThat(data.at("/events/0/properties/note").asText()).isEqualTo("Zinc Lane");
    assertThat(data.at("/events/0/occurredAt").asText()).isEqualTo("2026-02-04T10:00:00Z");
    assertThat(data.at("/messages/0/content/subject").asText()).isEqualTo("Hello Zelda");
    assertThat(data.at("/channels/1/suppressedBecause").asText()).isEqualTo("unsubscribed");
    assertThat(data.toString()).contains("zapp-1", "zebra", "cmp-1").doesNotContain("bo@");
  }

  @Test
  void nothingNamesHerAfterwardsAndTheTotalsHold() {
    JsonNode sales = shop.call("sales_summary", "{'period':'all'}");
    CampaignResults results = pad.results("cmp-1");
    assertThat(tablesThatNameHer())
        .contains(
            "customers",
            "orders",
            "messages",
            "imports",
            "suppressions",
            "undo_customers",
            "customer_events");

    Erasure.Receipt receipt = new Erasure(shop.shop).erase(zelda);

    assertThat(tablesThatNameHer()).isEmpty();
    assertThat(shop.call("sales_summary", "{'period':'all'}")).isEqualTo(sales);
    assertThat(pad.results("cmp-1")).isEqualTo(results);
    assertThat(receipt.notReached()).anyMatch(place -> place.startsWith("Backups"));
    assertThat(new Erasure(shop.shop).erase(zelda)).isEqualTo(receipt);
  }

  @Test
  void sheIsNeitherMailedNorImportedAgain() {
    JsonNode sales = shop.call("sales_summary", "{'period':'all'}");
    new Erasure(shop.shop).erase(zelda);

    assertThat(shop.load(Kind.CUSTOMERS, PEOPLE).problems())
        .singleElement()
        .extracting(ImportReport.Problem::line)
        .isEqualTo(2L);
    shop.load(Kind.CUSTOMERS, "Phone,Country,First Name\n020 7946 0011,GB,Zelda\n");
    shop.load(Kind.CUSTOMERS, "Email,Phone\nbo@example.com,+442079460011\n");
    shop.load(Kind.ORDERS, UNNUMBERED);
    shop.load(Kind.ORDERS, NUMBERED);
    shop.load(Kind.EVENTS, EVENT);
    shop.load(
        Kind.EVENTS,
        "{\"type\": \"identify\", \"userId\": \"zapp-2\", \"traits\": {\"email\": \"zelda.q@example.com\", \"email_consent\": true}}");
    shop.load(Kind.CAMPAIGNS, "Campaign,Email,Opened\nSpring,zelda.q@example.com,yes\n");
    pad.pass(Duration.ofDays(1));

    assertThat(tablesThatNameHer()).isEmpty();
    assertThat(shop.call("sales_summary", "{'period':'all'}").path("net_sales"))
        .isEqualTo(sales.path("net_sales"));
    assertThat(shop.everyone().matched()).isEqualTo(2);
    assertThat(pad.messages("outbox"))
        .extracting(Outbox.Item::to)
        .containsExactlyInAnyOrder(null, "bo@example.com", "bo@example.com");
  }

  @Test
  void theReceiptNamesAnotherCustomerAndARuleThatStillHoldHerAddress() {
    shop.load(Kind.CUSTOMERS, "Customer ID,Email,Consent\n9,zelda.q@example.com,yes\n");
    shop.segments.create(
        "Her",
        Condition.parse(TestShop.json("{'field':'email','op':'=','value':'Zelda.Q@example.com'}")),
        "her");

    List<String> notReached = new Erasure(shop.shop).erase(zelda).notReached();

    assertThat(notReached.get(0)).startsWith("Customer number " + shop.profile("9").id());
    assertThat(notReached.get(1)).contains("seg-2");
    assertThat(shop.profile("9").reachableBy()).doesNotContain("email");
  }
}
