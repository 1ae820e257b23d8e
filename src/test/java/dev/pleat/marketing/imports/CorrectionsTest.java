package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.ORDERS;
import static dev.pleat.marketing.imports.Reports.count;
import static dev.pleat.marketing.imports.Reports.net;
import static dev.pleat.marketing.imports.Reports.said;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.shop.OnBothDatabases;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file is imported, mended and imported again. */
class CorrectionsTest extends OnBothDatabases {
  private static final String LINES = "Order,Date,Email,Item,Amount\n";

  @Test
  void mendedRowsAloneComeWithAWarningAndCanBeUndone() {
    String file = LINES + "1,2025-01-05,a@example.com,Mug,10\n1,2025-01-05,a@example.com,Pot,ten";
    assertThat(said(shop.load(ORDERS, file, "skipBadRows=true")))
        .contains("leave 1 order incomplete");
    assertThat(said(shop.load(ORDERS, file, "skipBadRows=true"))).doesNotContain("fewer lines");

    ImportReport mended = shop.load(ORDERS, LINES + "1,2025-01-05,a@example.com,Pot,7");
    assertThat(said(mended)).contains("fewer lines than before for 1 order, such as '1'");
    assertThat(mended.changes().sales()).isEqualTo("-3.00");

    shop.imports.history().undo(mended.number());
    assertThat(said(shop.load(ORDERS, file.replace("ten", "7")))).isEmpty();
    assertThat(net(shop)).isEqualTo("17.00");
  }

  @Test
  void mappingTheOrderNumberLaterDoublesNothing() {
    String file =
        """
        Nr,Date,Email,Amount
        1,2025-01-05 10:00,a@example.com,1
        2,2025-01-05 10:00,a@example.com,20
        3,2025-01-05 10:00,,300
        4,2025-01-06 10:00,b@example.com,4000
        """;
    shop.load(ORDERS, file);

    Changes changes = shop.load(ORDERS, file, "map=order:Nr").changes();

    assertThat(List.of(changes.newOrders(), changes.removedOrders(), count(shop, "orders")))
        .containsExactly(4L, 3L, 4L);
    assertThat(net(shop)).isEqualTo("4321.00");
    shop.load(ORDERS, file);
    assertThat(net(shop)).isEqualTo("4321.00");
  }

  @Test
  void theSameOrdersUnderOtherNumbersArePointedOut() {
    String file = "Order,Nr,Date,Email,Total\n1,A,2025-01-05,a@example.com,5";
    shop.load(ORDERS, file);

    assertThat(said(shop.load(ORDERS, file, "map=order:Nr"))).contains("count twice");
  }

  @ParameterizedTest
  @CsvSource({
    "ann example.com, map=order:",
    "ann example.com, map=order:Order",
    "ann@exmaple.com, map=order:Order"
  })
  void aMendedAddressLeavesOneCustomerAndOneOrder(String typo, String option) {
    String file = "Order,Date,Email,Total\n1,2025-01-05,%s,5";
    shop.load(ORDERS, file.formatted(typo), option);

    shop.load(ORDERS, file.formatted("ann@example.com"), option);

    assertThat(List.of(count(shop, "customers"), count(shop, "orders"))).containsExactly(1L, 1L);
    assertThat(shop.profile("ann@example.com").netSpend()).isEqualTo("5.00");
  }

  @Test
  void aMendedAddressJoinsTheCustomerWhoWasKnownByPhone() {
    String file = "Email,Phone,First Name\n%s,+442079460018,Ann";
    assertThat(said(shop.load(CUSTOMERS, file.formatted("ann example.com"))))
        .contains("not an email address");

    shop.load(CUSTOMERS, file.formatted("ann@example.com"));

    assertThat(count(shop, "customers")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"2031, 2025-01-05, true", "2026, 2026-01-06, false"})
  void completeToGoesBackWithACorrectedDate(String year, String before, boolean warned) {
    String file = LINES + "1,2025-01-05,a@example.com,Mug,10\n2,%s-01-06,a@example.com,Mug,10";

    assertThat(said(shop.load(ORDERS, file.formatted(year))).contains("in the future"))
        .isEqualTo(warned);
    assertThat(shop.shop.status().ordersCompleteTo()).isEqualTo(before);

    shop.load(ORDERS, file.formatted("2025"));
    assertThat(shop.shop.status().ordersCompleteTo()).isEqualTo("2025-01-06");
  }
}
