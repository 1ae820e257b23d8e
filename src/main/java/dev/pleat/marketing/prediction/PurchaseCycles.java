package dev.pleat.marketing.prediction;

import dev.pleat.marketing.shop.Batch;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Database;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Each customer's usual gap between purchases: the median, over the days on which they bought. */
public final class PurchaseCycles {
  /** One gap is no habit. */
  private static final int FEWEST_DAYS = 3;

  private record Cycle(long customer, long gapDays, long lastDay) {}

  private PurchaseCycles() {}

  /** Brings {@code purchase_cycles} up to date. Call it before reading that table. */
  public static void refresh(Shop shop) {
    shop.keepFresh("cycles", PurchaseCycles::plan);
  }

  private static Database.Change plan(Sql reading, ShopStatus shop) throws SQLException {
    List<Cycle> cycles = new ArrayList<>();
    Set<Long> days = new TreeSet<>();
    long[] customer = {0};
    Clause.of(
            "SELECT customer_id, placed_at FROM orders WHERE customer_id IS NOT NULL AND gross > 0 AND placed_at < ? ORDER BY customer_id",
            shop.cutoff())
        .forEach(
            reading,
            row -> {
              if (row.getLong(1) != customer[0]) {
                cycle(customer[0], days).ifPresent(cycles::add);
                days.clear();
                customer[0] = row.getLong(1);
              }
              days.add(shop.dayOf(row.getLong(2)).toEpochDay());
            });
    cycle(customer[0], days).ifPresent(cycles::add);
    return sql -> store(sql, cycles);
  }

  private static Optional<Cycle> cycle(long customer, Set<Long> sortedDays) {
    if (sortedDays.size() < FEWEST_DAYS) {
      return Optional.empty();
    }
    List<Long> days = List.copyOf(sortedDays);
    long[] gaps =
        IntStream.range(1, days.size())
            .mapToLong(i -> days.get(i) - days.get(i - 1))
            .sorted()
            .toArray();
    long median = Math.round((gaps[(gaps.length - 1) / 2] + gaps[gaps.length / 2]) / 2.0);
    return Optional.of(new Cycle(customer, median, days.get(days.size() - 1)));
  }

  private static void store(Sql sql, List<Cycle> cycles) throws SQLException {
    sql.update("DELETE FROM purchase_cycles");
    try (Batch batch = new Batch(sql, "INSERT INTO purchase_cycles VALUES (?, ?, ?)")) {
      for (Cycle cycle : cycles) {
        batch.add(cycle.customer(), cycle.gapDays(), cycle.lastDay());
      }
      batch.flush();
    }
  }
}
