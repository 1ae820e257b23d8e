package dev.pleat.marketing.prediction;

import dev.pleat.marketing.shop.Batch;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Recommends what was bought by the buyers of what a customer bought, by cosine similarity. It
 * never recommends something that the customer has, that has not sold lately, or that the catalogue
 * says cannot be bought.
 */
final class Recommender {
  /** The best sellers among which products are compared, which bounds memory. */
  private static final int MOST_PRODUCTS = 2_000;

  private static final int NEIGHBOURS = 30;
  private static final int PER_CUSTOMER = 3;
  private static final int CURRENT_DAYS = 180;
  private static final String BOUGHT =
      """
      FROM orders o JOIN order_lines l ON l.order_id = o.id
      WHERE o.customer_id IS NOT NULL AND o.placed_at < ? AND o.gross > 0 AND l.quantity > 0 AND l.amount > 0
      """;

  private final ShopStatus shop;
  private final List<Product> products;
  private final Map<Long, Integer> places = new HashMap<>();
  private final List<List<Neighbour>> neighbours = new ArrayList<>();

  private record Product(long id, long buyers, boolean current) {}

  private record Neighbour(int place, double similarity) {}

  @FunctionalInterface
  private interface Visitor {
    void visit(long customer, BitSet bought) throws SQLException;
  }

  private Recommender(ShopStatus shop, List<Product> products) {
    this.shop = shop;
    this.products = products;
    products.forEach(product -> places.put(product.id(), places.size()));
  }

  static Recommender learn(Sql sql, ShopStatus shop) throws SQLException {
    long recently = shop.startOf(shop.horizon().minusDays(CURRENT_DAYS));
    Set<Long> unavailable =
        Set.copyOf(
            sql.list("SELECT id FROM product_details WHERE available = 0", row -> row.getLong(1)));
    List<Product> products =
        sql.list(
            "SELECT l.product_id, COUNT(DISTINCT o.customer_id), MAX(o.placed_at) "
                + BOUGHT
                + """
                AND l.product_id IN (SELECT id FROM products WHERE goods = 1)
                GROUP BY l.product_id ORDER BY 2 DESC, 1 LIMIT ?""",
            row ->
                new Product(
                    row.getLong(1),
                    row.getLong(2),
                    row.getLong(3) >= recently && !unavailable.contains(row.getLong(1))),
            shop.cutoff(),
            MOST_PRODUCTS);
    Recommender recommender = new Recommender(shop, products);
    recommender.findNeighbours(sql);
    return recommender;
  }

  void store(Sql sql) throws SQLException {
    sql.update("DELETE FROM recommendations");

    try (Batch batch = new Batch(sql, "INSERT INTO recommendations VALUES (?, ?, ?)")) {
      Visitor recommend =
          (customer, bought) -> {
            int rank = 0;
            for (int place : best(bought)) {
              batch.add(customer, ++rank, products.get(place).id());
            }
          };
      recommend.visit(0, new BitSet());
      forEachCustomer(sql, recommend);
      batch.flush();
    }
  }

  private void findNeighbours(Sql sql) throws SQLException {
    int[][] together = new int[products.size()][products.size()];
    forEachCustomer(
        sql,
        (customer, bought) -> {
          int[] basket = bought.stream().toArray();
          for (int one : basket) {
            for (int other : basket) {
              together[one][other]++;
            }
          }
        });
    for (int one = 0; one < products.size(); one++) {
      neighbours.add(nearest(one, together[one]));
    }
  }

  private List<Neighbour> nearest(int one, int[] together) {
    double buyers = (double) products.get(one).buyers();
    return IntStream.range(0, together.length)
        .filter(other -> other != one && together[other] > 0 && products.get(other).current())
        .mapToObj(
            other ->
                new Neighbour(
                    other, together[other] / Math.sqrt(buyers * products.get(other).buyers())))
        .sorted(Comparator.comparingDouble(Neighbour::similarity).reversed())
        .limit(NEIGHBOURS)
        .toList();
  }

  /** The highest scores, and then the best sellers, which come first in the list of products. */
  private List<Integer> best(BitSet bought) {
    double[] scores = new double[products.size()];
    bought.stream()
        .forEach(
            one -> neighbours.get(one).forEach(near -> scores[near.place()] += near.similarity()));
    bought.stream().forEach(one -> scores[one] = -1);
    List<Integer> chosen = new ArrayList<>();
    while (chosen.size() < PER_CUSTOMER) {
      int top = -1;
      double topScore = -1;
      for (int place = 0; place < scores.length; place++) {
        if (scores[place] > topScore && products.get(place).current()) {
          top = place;
          topScore = scores[place];
        }
      }
      if (top < 0) {
        break;
      }
      chosen.add(top);
      scores[top] = -1;
    }
    return chosen;
  }

  private void forEachCustomer(Sql sql, Visitor visitor) throws SQLException {
    BitSet bought = new BitSet();
    long[] customer = {0};
    Clause.of(
            "SELECT o.customer_id, l.product_id " + BOUGHT + "ORDER BY o.customer_id",
            shop.cutoff())
        .forEach(
            sql,
            row -> {
              long next = row.getLong(1);
              if (next != customer[0] && customer[0] != 0) {
                visitor.visit(customer[0], bought);
                bought.clear();
              }
              customer[0] = next;
              Integer place = places.get(row.getLong(2));
              if (place != null) {
                bought.set(place);
              }
            });
    if (customer[0] != 0) {
      visitor.visit(customer[0], bought);
    }
  }
}
