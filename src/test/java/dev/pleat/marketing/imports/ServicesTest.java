package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.ORDERS;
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
import org.junit.jupiter.params.provider.ValueSource;

/** What is peculiar to each service's export of orders, on made-up rows. */
class ServicesTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestShop shop = TestShop.on(database);

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void stripesPaymentsCountInTheShopsCurrency() {
    ImportReport report =
        shop.load(
            ORDERS,
            """
        id,Created date (UTC),Amount,Amount Refunded,Currency,Converted Amount,Converted Amount Refunded,Converted Currency,Status,Customer Email,Dispute Status
        ch_1,2025-01-05 10:00:00,40.00,0.00,usd,40.00,0.00,usd,Paid,a@example.com,
        ch_2,2025-01-05 11:00:00,3000,1500,jpy,20.00,10.00,usd,Paid,a@example.com,
        ch_3,2025-01-05 12:00:00,70.00,0.00,eur,,,,Failed,a@example.com,
        ch_4,2025-01-05 13:00:00,900.00,0.00,usd,900.00,0.00,usd,Paid,a@example.com,lost
        ,2025-01-05 14:00:00,5.00,,usd,,,,requires_payment_method,a@example.com,
        """);

    assertThat(shop.profile("a@example.com").netSpend()).isEqualTo("50.00");
    assertThat(shop.profile("a@example.com").orders()).isEqualTo(2);
    assertThat(said(report)).contains("unpaid order has no number");
  }

  @Test
  void squaresRefundInALaterFileComesOffTheSaleOnce() {
    String header =
        "Date,Time,Net Sales,Partial Refunds,Total Collected,Transaction ID,Event Type,Customer ID\n";
    String refund = header + "2025-02-01,09:00:00,$0.00,-$5.00,-$5.00,T1,Refund,C1";
    shop.load(
        ORDERS,
        header
            + """
        2025-01-05,10:00:00,$20.00,$0.00,$22.00,T1,Payment,C1
        2025-01-05,11:00:00,$100.00,$0.00,$100.00,T2,Payment,", "
        """);

    shop.load(ORDERS, refund);
    shop.load(ORDERS, refund);

    assertThat(shop.profile("C1").netSpend()).isEqualTo("17.00");
    assertThat(shop.profile("C1").orders()).isEqualTo(1);
    assertThat(count(shop, "customers")).isEqualTo(1);
  }

  @Test
  void aLedgersRefundsAreNegativeAndItsPayoutsAreLeftOut() {
    ImportReport report =
        shop.load(
            ORDERS,
            """
        Order,Date,Type,Amount
        1,2025-01-05,charge,50
        1,2025-01-06,refund,20
        ,2025-01-07,payout,-30
        """);

    assertThat(net(shop)).isEqualTo("30.00");
    assertThat(said(report)).contains("'payout' is not a sale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-"})
  void wooCommercesRefundedOrderAndItsNegativeComeToNothing(String firstSign) {
    shop.load(
        ORDERS,
        """
        Date,Order #,Status,Net Sales
        2025-01-05,1,refunded,%s900
        2025-01-05,2,completed,50
        2025-01-05,1,refunded,%s900
        2025-01-06,2,completed,-20
        """
            .formatted(firstSign, firstSign.isEmpty() ? "-" : ""));

    assertThat(net(shop)).isEqualTo("30.00");
    assertThat(shop.number("SELECT SUM(refunded) FROM orders")).isEqualTo(920_000_000);
  }

  @Test
  void wooCommercesGuestIsKnownByTheBillingAddress() {
    shop.load(
        ORDERS,
        "order_id,order_date,order_total,customer_id,customer_email,billing_email\n1,2025-01-05,5,0,,a@example.com");

    assertThat(shop.profile("a@example.com").netSpend()).isEqualTo("5.00");
  }

  @Test
  void etsysAdjustedTotalIsWhatARefundLeft() {
    shop.load(
        ORDERS,
        "Sale Date,Order ID,Order Total,Adjusted Order Total\n01/25/25,1,45.00,30.00\n01/26/25,2,100.00,0.00");

    assertThat(net(shop)).isEqualTo("130.00");
  }

  @Test
  void amazonsPriceIsTheWholeLines() {
    shop.load(
        ORDERS,
        """
        amazon-order-id,purchase-date,order-status,quantity,currency,item-price
        1-1,2025-01-05T10:00:00+00:00,Shipped,3,USD,30.00
        1-2,2025-01-05T11:00:00+00:00,Cancelled,0,,
        """);

    assertThat(net(shop)).isEqualTo("30.00");
  }

  @Test
  void magentosIdIsTheOrders() {
    shop.load(
        ORDERS,
        """
        ID,Purchase Date,Grand Total (Base),Grand Total (Purchased),Status,Total Refunded
        000000007,"Jan 5, 2025 10:00:00 AM",$50.00,€45.00,Complete,$20.00
        """);

    assertThat(count(shop, "orders WHERE reference = '000000007' AND net = 30000000")).isEqualTo(1);
  }

  @Test
  void aTotalBesideAnOrderTotalIsTheLines() {
    shop.load(
        ORDERS, "order_number,timestamp,total,order_total\n1,2025-01-05,10,35\n1,2025-01-05,20,35");

    assertThat(net(shop)).isEqualTo("35.00");
  }

  @Test
  void refundsDoNotComeOffNetSalesAgain() {
    ImportReport report =
        shop.load(ORDERS, "Order,Date,Gross Sales,Refunds,Net Sales\n1,2025-01-05,50,-20,30");

    assertThat(net(shop)).isEqualTo("30.00");
    assertThat(said(report)).contains("'Refunds'");
  }

  @Test
  void aLineTotalThatDiffersFromThePriceIsPointedOutAndCanBeChosen() {
    String file = "Order,Date,Quantity,Price,Line Total\n1,2025-01-05,2,10,18";

    assertThat(said(shop.load(ORDERS, file))).contains("'Line Total' is not always");
    shop.load(ORDERS, file, "map=amount:Line Total");
    assertThat(net(shop)).isEqualTo("18.00");
  }

  @Test
  void aTotalThatIsChosenAsTheAmountIsNotOverruledByAnother() {
    shop.load(
        ORDERS,
        "Order,Date,Total (net),Total (gross)\n1,2025-01-05,100,120",
        "map=amount:Total (gross)");

    assertThat(net(shop)).isEqualTo("120.00");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Jan-05-25",
        "Jan 5th 2025",
        "5th January 2025",
        "Sun, 05 Jan 2025 00:00:00 +0000"
      })
  void aMonthMayBeNamedAsEachServiceDoes(String date) {
    shop.load(ORDERS, "Order;Date;Total\n1;" + date + ";5");

    assertThat(shop.number("SELECT placed_at FROM orders"))
        .isEqualTo(Instant.parse("2025-01-05T00:00:00Z").getEpochSecond());
  }
}
