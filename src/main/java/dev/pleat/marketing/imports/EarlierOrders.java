package dev.pleat.marketing.imports;

import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.List;

/**
 * Compares a file's orders, once stored, with those of earlier imports. It removes the ones that
 * the file holds again under another reference, and reports what may be doubled or lost.
 */
final class EarlierOrders {
  /** Where one side has no order number, an order is known by its buyer and time. */
  private static final String SUPERSEDED =
      """
      SELECT id FROM earlier WHERE numbered = 0 AND (buyer, placed_at) IN (SELECT buyer, placed_at FROM added)
      UNION SELECT id FROM earlier WHERE numbered = 0 AND buyer = 0 AND (placed_at, net) IN (
        SELECT placed_at, net FROM added UNION SELECT placed_at, SUM(net) FROM added GROUP BY placed_at)
      UNION SELECT id FROM earlier WHERE (buyer, placed_at) IN (SELECT buyer, placed_at FROM (
        SELECT buyer, placed_at, SUM(net) FROM added WHERE numbered = 0 GROUP BY buyer, placed_at
        INTERSECT SELECT buyer, placed_at, SUM(net) FROM earlier GROUP BY buyer, placed_at) same)""";

  private static final String LOOKALIKES =
      """
      SELECT COUNT(*) FROM (
        SELECT id FROM added WHERE net <> 0 AND (buyer, placed_at, net) IN (SELECT buyer, placed_at, net FROM earlier)
        UNION SELECT id FROM added WHERE net <> 0 AND numbered = 0
          AND (placed_at, net) IN (SELECT placed_at, net FROM earlier WHERE numbered = 0)) alike""";

  private static final String SHORTENED =
      """
      SELECT o.reference, COUNT(*) OVER () FROM undo_orders u JOIN orders o ON o.id = u.id
      JOIN (SELECT order_id, COUNT(*) AS lines FROM undo_order_lines WHERE import_id = ? GROUP BY order_id) had
        ON had.order_id = u.id
      WHERE u.import_id = ? AND o.version = ? AND o.voided = 0
        AND (SELECT COUNT(*) FROM order_lines l WHERE l.order_id = o.id) < had.lines
          + CASE WHEN o.skipped_rows = 0 THEN u.skipped_rows ELSE 0 END
      ORDER BY o.id LIMIT 5""";

  private final Job job;
  private final Sql sql;
  private final long version;
  private final String sides;

  /**
   * The file's orders have this version, ids above {@code lastId} if new, and times in this span.
   */
  EarlierOrders(Job job, long version, long lastId, long from, long to) {
    this.job = job;
    this.sql = job.statements().sql();
    this.version = version;
    String span =
        "SELECT id, COALESCE(customer_id, 0) AS buyer, placed_at, net, numbered FROM orders WHERE placed_at BETWEEN %s AND %s"
            .formatted(from, to);
    this.sides =
        "WITH added AS (%1$s AND id > %2$s), earlier AS (%1$s AND version <> %3$s) "
            .formatted(span, lastId, version);
  }

  void reconcile() throws SQLException {
    removeSuperseded();
    long lookalikes = sql.number(sides + LOOKALIKES);
    if (lookalikes > 0) {
      job.tally()
          .note(
              "New orders with the time and amount of an earlier one: %d. If they are the same orders under other numbers or names, they now count twice."
                  .formatted(lookalikes));
    }
    reportShortened();
    job.identities().removeThoseLeftWithNothing();
  }

  private void removeSuperseded() throws SQLException {
    List<Long> ids = sql.list(sides + SUPERSEDED, row -> row.getLong(1));
    for (long id : ids) {
      job.journal().save(Unit.ORDER, id);
      job.statements().update("DELETE FROM order_lines WHERE order_id = ?", id);
      job.statements().update("DELETE FROM orders WHERE id = ?", id);
    }
    if (!ids.isEmpty()) {
      job.tally()
          .note(
              "This file's orders take the place of %s. They were matched by time and buyer or amount, since one of the files has no order numbers."
                  .formatted(Texts.counted(ids.size(), "earlier order")));
    }
  }

  private record Shortened(String reference, long all) {}

  private void reportShortened() throws SQLException {
    long id = job.journal().importId();
    List<Shortened> some =
        sql.list(
            SHORTENED, row -> new Shortened(row.getString(1), row.getLong(2)), id, id, version);
    if (!some.isEmpty()) {
      job.tally()
          .note(
              "This file has fewer lines than before for %s, such as %s. An order is replaced whole, so its other lines are deleted. To keep them, import all the lines of those orders."
                  .formatted(
                      Texts.counted(some.get(0).all(), "order"),
                      Texts.listed(some.stream().map(Shortened::reference).toList())));
    }
  }
}
