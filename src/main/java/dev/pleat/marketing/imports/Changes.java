package dev.pleat.marketing.imports;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pleat.marketing.shop.Money;
import dev.pleat.sql.Sql;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * How an import changes the shop.
 *
 * @param replacedOrders earlier orders that the file holds again
 * @param removedOrders earlier orders that the file holds under another number, or under none
 * @param ordersOfNobody the file's orders that name no customer
 * @param ordersNotSold the file's orders that are unpaid, cancelled or wholly refunded
 * @param sales the change in net sales
 * @param removedCustomers those merged into another, or left with nothing by a corrected order
 * @param optOuts consents withdrawn, counted once for each channel
 * @param completeTo the day that orders are complete to afterwards
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Changes(
    long newOrders,
    long replacedOrders,
    long removedOrders,
    long ordersOfNobody,
    long ordersNotSold,
    BigDecimal sales,
    long newCustomers,
    long updatedCustomers,
    long removedCustomers,
    long optOuts,
    long newCampaigns,
    long updatedCampaigns,
    long newEvents,
    long newProducts,
    long updatedProducts,
    @Nullable String completeTo) {

  private record Counts(long added, long kept, long removed) {}

  /**
   * Compares the shop with what a closed journal saved.
   *
   * @param versionBefore the shop's, which the file's orders exceed
   */
  static Changes of(Sql sql, Journal journal, long versionBefore) throws SQLException {
    long id = journal.importId();
    Counts orders = count(sql, Unit.ORDER, id);
    Counts customers = count(sql, Unit.CUSTOMER, id);
    Counts campaigns = count(sql, Unit.CAMPAIGN, id);
    Counts products = count(sql, Unit.LISTING, id);
    long netBefore = sql.number("SELECT SUM(net) FROM undo_orders WHERE import_id = ?", id);
    long newEvents = count(sql, Unit.EVENT, id).added();
    String query =
        """
        SELECT SUM(net), COUNT(*) FILTER (WHERE version > %1$s),
          COUNT(*) FILTER (WHERE version > %1$s AND customer_id IS NULL),
          COUNT(*) FILTER (WHERE version > %1$s AND voided = 1), (SELECT complete_to FROM shop)
        FROM orders WHERE id IN (%2$s)"""
            .formatted(versionBefore, Unit.ORDER.keysOf(id));
    return sql.first(
            query,
            row ->
                new Changes(
                    orders.added(),
                    row.getLong(2) - orders.added(),
                    orders.removed(),
                    row.getLong(3),
                    row.getLong(4),
                    Money.exact(row.getLong(1) - netBefore),
                    customers.added(),
                    customers.kept(),
                    customers.removed(),
                    journal.optOuts(),
                    campaigns.added(),
                    campaigns.kept(),
                    newEvents,
                    products.added(),
                    products.kept(),
                    row.getString(5)))
        .orElseThrow();
  }

  private static Counts count(Sql sql, Unit unit, long importId) throws SQLException {
    String table = unit.table();
    String key = unit.tables.get(0).key();
    long now =
        sql.number(
            "SELECT COUNT(*) FROM %s WHERE %s IN (%s)"
                .formatted(table, key, unit.keysOf(importId)));
    String query =
        "SELECT COUNT(*), COUNT(t.%2$s) FROM undo_%1$s u LEFT JOIN %1$s t ON t.%2$s = u.%2$s WHERE u.import_id = ?";
    return sql.first(
            query.formatted(table, key),
            row ->
                new Counts(now - row.getLong(2), row.getLong(2), row.getLong(1) - row.getLong(2)),
            importId)
        .orElseThrow();
  }
}
