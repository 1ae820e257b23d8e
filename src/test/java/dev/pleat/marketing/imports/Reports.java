package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.TestShop;
import java.math.BigDecimal;

/** What the tests of imports look at. */
final class Reports {
  static final String BY_EMAIL = "{'field':'reachable','op':'=','value':'email'}";

  private Reports() {}

  static String said(ImportReport report) {
    return report.problems().stream().map(ImportReport.Problem::message).collect(joining("\n"));
  }

  static BigDecimal net(TestShop shop) {
    return Money.exact(shop.number("SELECT SUM(net) FROM orders"));
  }

  static long count(TestShop shop, String rows) {
    return shop.number("SELECT COUNT(*) FROM " + rows);
  }
}
