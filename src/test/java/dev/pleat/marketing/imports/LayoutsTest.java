package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.ORDERS;
import static dev.pleat.marketing.imports.Packed.number;
import static dev.pleat.marketing.imports.Reports.BY_EMAIL;
import static dev.pleat.marketing.imports.Reports.count;
import static dev.pleat.marketing.imports.Reports.net;
import static dev.pleat.marketing.imports.Reports.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns, statuses, buyers and consent, as different shops write them. */
class LayoutsTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestShop shop = TestShop.on(database);

  @AfterEach
  void close() {
    database.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Total,Status                      | 50,wc-completed  | 50.00 | 1
          Total,Status                      | 50,Declined      | 0.00  | 0
          Total,Status                      | 50,On hold       | 0.00  | 0
          Total,Status                      | 50,Refunded      | 0.00  | 0
          Total,Status                      | -50,Refunded     | -50.00 | 0
          Total,Order Status,Payment Status | 50,Shipped,Unpaid | 0.00 | 0
          Total,Order Status,Payment Status | 50,Pending,Paid  | 50.00 | 1
          Total,Financial Status,Refund     | 50,refunded,45   | 5.00  | 1
          Total,Total Refunded              | 50,50            | 0.00  | 0
          Total,Partial Refunds             | 50,-$20.00       | 30.00 | 1
          Total,order_refund_amount         | 50,20            | 30.00 | 1
          Total,Refunded                    | 50,TRUE          | 0.00  | 0
          Total,Status （Order）             | 50,Ｒｅｆｕｎｄｅｄ  | 0.00  | 0
          Total,Refund Date                 | 50,2025-02-01    | 50.00 | 1
          Amount,Refunds,Status             | 50,20,succeeded  | 30.00 | 1
          Amount,Status                     | 50,requires_payment_method | 0.00 | 0
          """)
  void onlyWhatWasPaidAndKeptIsASale(String headers, String values, String net, long purchases) {
    shop.load(ORDERS, "Order,Date,Email," + headers + "\n1,2025-01-05,a@example.com," + values);

    assertThat(shop.profile("a@example.com").netSpend()).isEqualTo(net);
    assertThat(shop.profile("a@example.com").orders()).isEqualTo(purchases);
  }

  @Test
  void withNoTotalsEachLineHasItsOwnStatus() {
    shop.load(
        ORDERS,
        """
        Order,Date,Amount,Status
        1,2025-01-05,1,Cancelled
        1,2025-01-05,20,Shipped
        1,2025-01-05,300,Refunded
        2,2025-01-05,4000,Failed
        2,2025-01-05,50000,
        """);

    assertThat(net(shop)).isEqualTo("20.00");
  }

  @Test
  void whatWasNotUnderstoodIsNamed() {
    ImportReport report =
        shop.load(
            ORDERS,
            """
            Order,Date,Email,Total,Status,Tax,Store Credit,Fees Returned,Newsletter
            1,2025-01-05,,50,Storniert,5,10.00,0.00,yes
            2,2025-01-05,a@example.com,50,Storniert,5,0,0.00,no
            """);

    assertThat(said(report))
        .contains("'Storniert' (2 rows)", "money: 'Store Credit'.", "consent: 'Newsletter'");
    assertThat(report.changes().ordersOfNobody()).isEqualTo(1);
  }

  @Test
  void theChosenHeaderIsReadHoweverLikeAnotherItIs() {
    String file = "#,Date,Total (net),Total (gross)\nA,2025-01-05,100,120\nB,2025-01-05,,60";

    ImportReport report = shop.load(ORDERS, file, "map=order:#", "map=total:Total (gross)");

    assertThat(net(shop)).isEqualTo("180.00");
    assertThat(count(shop, "orders WHERE reference IN ('A', 'B')")).isEqualTo(2);
    assertThat(said(report)).contains("'Total (net)'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Date,Time,Time Zone | 2025-01-05,22:30:00,Pacific Time (US & Canada) | 2025-01-06T06:30:00Z",
        "Date,Time,Time Zone | 2025-01-05,10:30 PM,Tokyo | 2025-01-05T13:30:00Z",
        "Date,Time Zone | 2025-01-05,Tokyo | 2025-01-05T00:00:00Z"
      })
  void aTimeAndZoneMayHaveColumnsOfTheirOwn(String headers, String values, Instant expected) {
    shop.load(ORDERS, "Order,Total," + headers + "\n1,5," + values);

    assertThat(shop.number("SELECT placed_at FROM orders")).isEqualTo(expected.getEpochSecond());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPhoneNumberIdentifiesABuyerInAnyFormAndOrder(boolean ordersFirst) {
    String orders =
        """
        Order,Date,Total,Customer ID,Email,Phone (Billing),Country
        1,2025-01-05,1,0,,020 7946 0018,GB
        2,2025-01-05,20,0,,+44 (0)20 7946 0018,
        3,2025-01-05,300,0,b@example.com,,
        """;
    String customers = "Customer ID,Email,Phone\n7,a@example.com,'+442079460018";

    shop.load(ordersFirst ? ORDERS : CUSTOMERS, ordersFirst ? orders : customers);
    shop.load(ordersFirst ? CUSTOMERS : ORDERS, ordersFirst ? customers : orders);

    assertThat(count(shop, "customers")).isEqualTo(2);
    assertThat(shop.profile("7").netSpend()).isEqualTo("21.00");
  }

  @Test
  void twoAddressesThatShareAPhoneAreTwoPeople() {
    shop.load(CUSTOMERS, "Email,Phone\na@example.com,+442079460018\nb@example.com,+442079460018");

    assertThat(count(shop, "customers")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$1,275.75 | 1275.75",
        "1.275,75 € | 1275.75",
        "USD 80 | 80",
        "1 275,75 | 1275.75",
        "1,275 | 1275",
        "($5.00) | -5",
        "'-74.0 | -74",
        "1.2000E+04 | 12000",
        "１２７５.７５ | 1275.75",
        "12E34 |",
        "ABC123 |",
        "06 12 34 56 78 |",
        "1.2.3 |",
        "12 Main St |"
      },
      quoteCharacter = '`')
  void anAttributeIsANumberOnlyIfItIsAnAmount(String text, Double number) {
    shop.load(CUSTOMERS, "Email;Spend\na@example.com;" + text);

    String test = number == null ? "IS NULL" : "= " + number;
    assertThat(count(shop, "customer_attributes WHERE number " + test)).isEqualTo(1);
  }

  @Test
  void anAttributesColumnSettlesItsDecimalMark() {
    shop.load(CUSTOMERS, "Email;Spend\na@example.com;1.275\nb@example.com;12,50");

    assertThat(shop.number("SELECT MAX(number) FROM customer_attributes")).isEqualTo(1275);
  }

  /** The stored consent is 1 for given, 0 for none and -1 for an opt-out. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Status              | unsubscribed         | consent=email                | -1
          Status              | subscribed           | map=unsubscribes:Status      | 1
          Status              | Unsubscribed         | map=opted_in:Status          | -1
          Status              | active               | skipBadRows=false            | 0
          List                | Opted out            | consent=email                | 0
          Newsletter          | no                   | consent=email                | 0
          Do Not Contact      | TRUE                 | consent=email                | -1
          HasOptedOutOfEmail  | 1                    | consent=email                | -1
          SMS Opt Out         | yes                  | consent=email                | 1
          Opted Out           | no                   | consent=email                | 1
          Opted Out           | No.                  | consent=email                | 1
          Opted Out           | ｎｏ                 | consent=email                | 1
          Do Not Contact      | Yes.                 | consent=email                | -1
          Do Not Contact      | x                    | consent=email                | 0
          Unsubscribe URL     | https://shop.example/u/17 | consent=email           | 1
          Opted Out           | yes                  | map=email_consent:Opted Out  | -1
          Subscribed          | yes                  | map=unsubscribes:Subscribed  | 1
          Consent (SMS)       | yes                  | skipBadRows=false            | 0
          Status,UNSUB_TIME   | subscribed,2024-01-01 | consent=email               | 0
          OPTIN_TIME          | 2024-01-01           | name=subscribed_members.csv  | 1
          OPTIN_TIME          | 2024-01-01           | name=nonsubscribed_members.csv | 0
          OPTIN_TIME          | 2024-01-01           | name=export/cleaned_list.csv | -1
          First Name          | Ann                  | name=cleaned_members_export_1a.csv | -1
          First Name          | Ann                  | name=cleaned_customers.csv   | 0
          Status,OPTIN_TIME   | subscribed,2024-01-01 | name=cleaned_list.csv       | 0
          Status              | Unsubscribed by admin | consent=email               | -1
          Email subscriber status | Subscribed       | skipBadRows=false            | 1
          """)
  void aRowsOwnWordsBeatEveryOption(String headers, String values, String option, long consent) {
    shop.load(CUSTOMERS, "Email," + headers + "\na@example.com," + values, option);

    assertThat(count(shop, "customers WHERE email_consent = " + consent)).isEqualTo(1);
  }

  @Test
  void aPlainNoIsAnOptOutOnlyForSomeoneWhoHadConsented() {
    String file = "Email,Accepts Email Marketing\nleft@example.com,%s\nunasked@example.com,%s";
    shop.load(CUSTOMERS, file.formatted("yes", "no"));

    assertThat(shop.load(CUSTOMERS, file.formatted("no", "no")).changes().optOuts()).isEqualTo(1);

    shop.load(CUSTOMERS, file.formatted("yes", "yes"));
    assertThat(shop.who(BY_EMAIL)).containsExactly("unasked@example.com");
  }
}
