package dev.pleat.marketing.sample;

import dev.pleat.marketing.imports.Imports;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.Shop;
import java.time.LocalDate;

/** Fills an empty shop with synthetic data, and labels it so. */
public final class SampleShop {
  private static final long SEED = 20_250;

  private SampleShop() {}

  /** Makes two years of history up to yesterday, and says whether the shop was empty. */
  public static boolean seed(Shop shop) {
    Imports imports = new Imports(shop);
    LocalDate yesterday = shop.status().asOf().minusDays(1);
    return shop.write(
        sql -> {
          if (Shop.hasData(sql)) {
            return false;
          }
          Exports exports = new Exports(SEED, yesterday);
          imports.run(sql, Kind.CUSTOMERS, exports.customers.open());
          imports.run(sql, Kind.ORDERS, exports.orders.open());
          imports.run(sql, Kind.CAMPAIGNS, exports.recipients.open());
          imports.run(sql, Kind.EVENTS, exports.events.open());
          Storefront.stock(sql);
          sql.update("UPDATE shop SET synthetic = 1, complete_to = ?", yesterday.toString());
          return true;
        });
  }
}
