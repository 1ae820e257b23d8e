package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CAMPAIGNS;
import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.ORDERS;
import static dev.pleat.marketing.imports.Reports.BY_EMAIL;
import static dev.pleat.marketing.imports.Reports.count;
import static dev.pleat.marketing.imports.Reports.net;
import static dev.pleat.marketing.imports.Reports.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.SharedData;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Made-up exports in the layouts of real services, each with its right figures. */
class SampleExportsTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestShop shop =
      new TestShop(
          Shop.open(
              database, Clock.offset(TestShop.CLOCK, Duration.ofDays(200)), Shop.Settings.DEFAULT));

  @AfterEach
  void close() {
    database.close();
  }

  @ParameterizedTest
  @CsvSource({
    "bigcommerce-guests.csv, 4, 4, 1100.00",
    "bigcommerce-statuses.csv, 4, 4, 40.00",
    "stripe-refunds.csv, 3, 3, 40.00",
    "stripe-no-invoice.csv, 2, 2, 60.00",
    "woocommerce.csv, 3, 3, 45.00",
    "etsy.csv, 2, 2, 70.00",
    "orders.xlsx, 4, 3, 1368.25",
    "orders.zip, 4, 3, 1368.25"
  })
  void ordersAreReadAsTheyCome(String file, long orders, long customers, String net)
      throws IOException {
    load(ORDERS, file);
    ImportReport again = load(ORDERS, file);

    assertThat(List.of(count(shop, "orders"), count(shop, "customers")))
        .containsExactly(orders, customers);
    assertThat(shop.everyone().netSpend()).isEqualTo(net);
    assertThat(again.changes().replacedOrders()).isEqualTo(orders);
    assertThat(again.changes().sales()).isZero();
  }

  @Test
  void eachGuestHasTheirOwnSpend() throws IOException {
    load(ORDERS, "bigcommerce-guests.csv");

    assertThat(List.of("ann", "bob", "cy", "di"))
        .map(name -> shop.profile(name + "@example.com").netSpend().intValueExact())
        .containsExactly(400, 350, 300, 50);
  }

  @Test
  void squaresItemsJoinItsCustomers() throws IOException {
    load(ORDERS, "square-items.csv");
    load(CUSTOMERS, "square-customers.csv");

    assertThat(count(shop, "customers")).isEqualTo(2);
    assertThat(shop.profile("ann@example.com").netSpend()).isEqualTo("8.00");
    assertThat(shop.profile("bob@example.com").netSpend()).isEqualTo("4.00");
  }

  @Test
  void anOrderWithTwoCustomersCountsOnceWithAWarning() throws IOException {
    assertThat(said(load(ORDERS, "two-customers-one-order.csv"))).contains("another customer");

    assertThat(shop.profile("C-1").netSpend()).isEqualTo("60.00");
    assertThat(shop.profile("C-1").country()).isEqualTo("Canada");
  }

  @Test
  void shopifysPhoneOrdersFindTheirBuyer() throws IOException {
    load(ORDERS, "shopify-phone-orders.csv");
    load(CUSTOMERS, "shopify-phone-customers.csv");

    assertThat(count(shop, "customers")).isEqualTo(2);
    assertThat(shop.profile("7000000000001").orders()).isEqualTo(2);
    assertThat(shop.profile("7000000000001").netSpend()).isEqualTo("1100.00");
  }

  @Test
  void theGrossColumnIsReadWhenChosen() throws IOException {
    load(ORDERS, "net-and-gross.csv", "map", "total:Total (gross)");

    assertThat(net(shop)).isEqualTo("180.00");
  }

  @Test
  void mailchimpsArchiveIsReadWhole() throws IOException {
    ImportReport report = load(CUSTOMERS, "mailchimp-audience.zip");

    assertThat(report.changes().newCustomers()).isEqualTo(3);
    assertThat(report.changes().optOuts()).isEqualTo(1);
    assertThat(shop.who(BY_EMAIL)).containsExactly("ann@example.com", "bob@example.com");
  }

  @Test
  void mailchimpsCampaignsKeepTheirOrdersAndRevenue() throws IOException {
    load(CAMPAIGNS, "mailchimp-campaigns.csv");

    assertThat(
            count(
                shop,
                "past_campaigns WHERE (conversions, revenue) IN (VALUES (12, 600000000), (5, 250000000))"))
        .isEqualTo(2);
  }

  @Test
  void formattedAmountsAreNumbers() throws IOException {
    load(CUSTOMERS, "attribute-amounts.csv");

    assertThat(shop.who("{'field':'attribute','of':'total_spend','op':'>=','value':50}"))
        .hasSize(4);
  }

  @Test
  void onlyTheUnsubscribedRowIsOptedOut() throws IOException {
    load(CUSTOMERS, "status-column.csv", "map", "unsubscribes:Status");

    assertThat(count(shop, "suppressions")).isEqualTo(1);
    assertThat(shop.who(BY_EMAIL)).containsExactly("s1@example.com", "s2@example.com");
  }

  @Test
  void anOptedOutColumnBeatsTheOption() throws IOException {
    load(CUSTOMERS, "opted-out-column.csv", "consent", "email");

    assertThat(shop.who(BY_EMAIL)).containsExactly("keep@example.com");
  }

  private ImportReport load(Kind kind, String file, String... option) throws IOException {
    byte[] bytes = Files.readAllBytes(SharedData.file("exports/" + file));
    return shop.imports.run(
        kind,
        new ByteArrayInputStream(bytes),
        ImportOptions.parse(option.length == 0 ? Map.of() : Map.of(option[0], List.of(option[1]))));
  }
}
