package dev.pleat.marketing.opportunity;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One of the most widely bought products that can still be had, with who bought it.
 *
 * @param buyers by Pleat's number for each customer
 * @param early those whose first purchase of it has had {@link Survey#DAYS} days to be repeated
 * @param again those of {@code early} who bought it again, at least a week later
 * @param usualSpend the mean amount of a line of it
 */
record BestSeller(
    String sku, String name, BitSet buyers, long early, long again, double usualSpend) {
  private static final int MOST = 50;
  private static final long WEEK = Duration.ofDays(7).toSeconds();
  private static final String BOUGHT =
      """
      FROM orders o JOIN order_lines l ON l.order_id = o.id
      WHERE o.customer_id IS NOT NULL AND o.placed_at < ? AND o.gross > 0 AND l.quantity > 0 AND l.amount > 0""";

  /** Totals over the buyers of one product. */
  private static final class Tally {
    final BitSet buyers = new BitSet();
    long early;
    long again;
    long lines;
    double spent;
  }

  static List<BestSeller> all(Survey survey) {
    new Products(survey.shop()).refresh();
    Map<Long, Product> products = new LinkedHashMap<>();
    survey
        .rows(
            Clause.of(
                "SELECT * FROM product_details WHERE goods = 1 AND available = 1 AND purchases > 0 ORDER BY purchases DESC, sku LIMIT ?",
                MOST),
            row -> Map.entry(row.getLong("id"), Product.read(row)))
        .forEach(each -> products.put(each.getKey(), each.getValue()));
    if (products.isEmpty()) {
      return List.of();
    }
    Map<Long, Tally> tallies = survey.shop().read(sql -> tally(sql, survey, products.keySet()));
    return products.entrySet().stream()
        .filter(each -> tallies.containsKey(each.getKey()))
        .map(
            each -> {
              Tally tally = requireNonNull(tallies.get(each.getKey()));
              return new BestSeller(
                  each.getValue().sku(),
                  each.getValue().name(),
                  tally.buyers,
                  tally.early,
                  tally.again,
                  tally.spent / (double) tally.lines);
            })
        .toList();
  }

  private static Map<Long, Tally> tally(Sql sql, Survey survey, Set<Long> products)
      throws SQLException {
    Map<Long, Tally> tallies = new HashMap<>();
    long longAgo = survey.daysBeforeEnd(Survey.DAYS);
    Clause.of(
            "SELECT l.product_id, o.customer_id, MIN(o.placed_at), MAX(o.placed_at), COUNT(*), SUM(l.amount) "
                + BOUGHT,
            survey.end())
        .then(Clause.list(products).between("AND l.product_id IN (", ") GROUP BY 1, 2"))
        .forEach(
            sql,
            row -> {
              Tally tally = tallies.computeIfAbsent(row.getLong(1), id -> new Tally());
              tally.buyers.set(row.getInt(2));
              if (row.getLong(3) < longAgo) {
                tally.early++;
                tally.again += row.getLong(4) - row.getLong(3) >= WEEK ? 1 : 0;
              }
              tally.lines += row.getLong(5);
              tally.spent += Survey.units(row.getLong(6));
            });
    return tallies;
  }

  Condition bought() {
    return Condition.where(Field.PRODUCT, Operator.IS, sku);
  }
}
