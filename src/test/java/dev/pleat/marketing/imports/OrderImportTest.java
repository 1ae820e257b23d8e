package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.shop.OnBothDatabases;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderImportTest extends OnBothDatabases {
  private static final String LINES =
      "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country\n";
  private static final String SHOPIFY =
      "Name,Email,Financial Status,Currency,Total,Refunded Amount,Cancelled at,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku\n";

  @Test
  void shopifyOrdersNetTheirTotalsLessRefundsAndUnpaidCancellations() {
    shop.load(
        ORDERS,
        SHOPIFY
            + """
            #1001,Ann@Example.com ,partially_refunded,EUR,100.00,30.00,,2025-10-07 09:50:26 +0200,1,Mug,20.00,MUG
            #1001,ann@example.com,,,,,,2025-10-07 09:50:26 +0200,2,Pot,35.00,POT
            #1002,ann@example.com,paid,EUR,40.00,0.00,,2025-11-01 00:30:00 +0200,1,Pot,35.00,POT
            #1003,ann@example.com,voided,EUR,25.00,0.00,2025-12-02 10:00:00 +0100,2025-12-01 10:00:00 +0100,1,Mug,20.00,MUG
            #1003,,,,,,,,1,Spoon,5.00,
            """);

    Profile ann = shop.profile("ann@example.com");
    assertThat(ann.netSpend()).isEqualTo("110.00");
    assertThat(ann.orders()).isEqualTo(2);
    assertThat(ann.lastPurchase()).isEqualTo("2025-10-31");
    assertThat(shop.shop.status().currency()).isEqualTo("EUR");
  }

  @Test
  void anInvoicesLinesNeedNotBeAdjacentAndAllOfThemCount() {
    String file =
        LINES
            + """
            1,A,Mug,2,2025-01-05 10:00:00,2.50,17850.0,France
            2,A,Mug,1,2025-01-06 10:00:00,2.50,,Spain
            1,A,Mug,2,2025-01-05 10:00:00,2.50,17850,France
            1,B,Pad,3,2025-01-05 10:00:00,0.001,17850.0,France
            C3,A,Mug,-1,2025-02-01 10:00:00,2.50,17850.0,Italy
            """;

    ImportReport report = shop.load(ORDERS, file);
    assertThat(report.imported()).isEqualTo(5);
    assertThat(report.problems()).isEmpty();
    shop.load(ORDERS, file);

    assertThat(shop.everyone().netSpend()).isEqualTo("7.503");
    assertThat(shop.number("SELECT COUNT(*) FROM order_lines")).isEqualTo(5);
    assertThat(shop.profile("17850").lastPurchase()).isEqualTo("2025-01-05");
    assertThat(shop.profile("17850").country()).isEqualTo("Italy");
  }

  @Test
  void anOrderImportedAgainReplacesItsEarlierVersion() {
    shop.load(
        ORDERS,
        LINES
            + "1,A,Mug,2,2025-01-05,10,7,\n1,B,Pot,1,2025-01-05,50,7,\n2,A,Mug,1,2025-01-06,10,7,\n");
    shop.load(ORDERS, LINES + "1,A,Mug,1,2025-01-05,10,7,\n");

    assertThat(shop.profile("7").netSpend()).isEqualTo("20.00");
    assertThat(shop.who("{'field':'product','op':'=','value':'Pot'}")).isEmpty();
    assertThat(shop.shop.status().ordersCompleteTo()).isEqualTo("2025-01-06");
  }

  @Test
  void oneBadRowUndoesTheImportAndIsNamedByItsLine() {
    String file = LINES + "1,A,Mug,2,2025-01-05,10,7,\n\n2,A,Mug,two,2025-01-06,10,8,\n";

    assertThatThrownBy(() -> shop.load(ORDERS, file))
        .hasMessageContaining("Line 4: Quantity 'two' is not a number");
    assertThat(shop.everyone().matched()).isZero();

    ImportReport report = shop.load(ORDERS, file, "skipBadRows=true");
    assertThat(List.of(report.imported(), report.skipped(), report.problems().get(0).line()))
        .containsExactly(1L, 1L, 4L);
    assertThat(shop.everyone().netSpend()).isEqualTo("20.00");
  }

  @Test
  void aFileThatWouldBeMisreadIsRefused() {
    assertThatThrownBy(
            () ->
                shop.load(
                    ORDERS,
                    "Order,Date,Email,Total,Currency\n1,2025-01-01,a@b.c,5,EUR\n2,2025-01-01,a@b.c,5,USD"))
        .hasMessageContaining("'USD' is not the shop's currency, EUR");
    assertThatThrownBy(
            () ->
                shop.load(
                    ORDERS, "Order,Date,Email,Total\n1,2025-01-01,a@b.c,5\n1,2025-01-01,a@b.c,6"))
        .hasMessageContaining("map it as amount");
  }

  @Test
  void anOrderThatLacksItsTotalIsPointedOut() {
    ImportReport report =
        shop.load(ORDERS, SHOPIFY + "#7,a@example.com,paid,EUR,,,,2025-10-07,2,Mug,20.00,MUG");

    assertThat(shop.everyone().netSpend()).isEqualTo("40.00");
    assertThat(report.problems().get(0).message()).contains("no total", "#7");
  }

  @Test
  void todaysOrdersCountButTodayIsNotYetComplete() {
    shop.load(ORDERS, LINES + "1,A,Mug,1,2026-03-10 08:00,10,7,\n");

    assertThat(shop.profile("7").daysSinceLastPurchase()).isZero();
    assertThat(shop.shop.status().ordersCompleteTo()).isEqualTo("2026-03-09");

    shop.load(ORDERS, LINES, "completeTo=2026-03-10");
    assertThat(shop.shop.status().ordersCompleteTo()).isEqualTo("2026-03-10");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void customersJoinWhicheverFileCameFirst(int seed) {
    List<Runnable> files =
        new ArrayList<>(
            List.of(
                () -> shop.load(ORDERS, LINES + "1,A,Mug,1,2025-01-05,10,7,\n"),
                () -> shop.load(ORDERS, "Order,Date,Email,Total\n2,2025-02-01, ANN@example.com,5"),
                () ->
                    shop.load(
                        CUSTOMERS,
                        "Email,Phone,Accepts SMS Marketing,Tags\nann@example.com,+15550100,unsubscribed,a"),
                () ->
                    shop.load(
                        CUSTOMERS,
                        "Customer ID,Email,Accepts Email Marketing,Accepts SMS Marketing\n7,Ann@example.com,yes,yes")));
    Collections.shuffle(files, new Random(seed * 7919L));
    files.forEach(Runnable::run);

    assertThat(shop.everyone().matched()).isEqualTo(1);
    assertThat(shop.profile("7").netSpend()).isEqualTo("15.00");
    assertThat(shop.profile("7").reachableBy()).containsExactly("email");
    assertThat(shop.who("{'field':'tag','op':'=','value':'a'}")).containsExactly("7");
  }
}
