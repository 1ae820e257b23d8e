package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Puts back the rows that an import's {@link Journal} saved. */
final class Undo {
  private Undo() {}

  /** Call only for the latest import that stands. */
  static void restore(Sql sql, long importId) throws SQLException {
    for (Unit unit : Unit.values()) {
      if (unit == Unit.CUSTOMER) {
        keepCustomersWithLaterEvents(sql, importId);
        Identities.rememberNumbers(sql, addedCustomers(importId));
      }
      for (Unit.Table table : unit.tables) {
        sql.update(
            "DELETE FROM %s WHERE (%s) IN (%s)"
                .formatted(table.name(), table.key(), unit.keysOf(importId)));
        sql.update(
            "INSERT INTO %1$s SELECT %2$s FROM undo_%1$s WHERE import_id = ?"
                .formatted(table.name(), columnsOf(sql, table.name())),
            importId);
      }
    }
    sql.update("DELETE FROM removed_customers WHERE id IN (SELECT id FROM customers)");
    sql.update(
        """
        DELETE FROM suppressions WHERE (channel, address) IN
          (SELECT channel, address FROM undo_suppressions WHERE import_id = ?)""",
        importId);
    sql.update(
        """
        UPDATE shop SET version = version + 1, orders_version = orders_version + 1,
          (complete_to, currency) = (SELECT complete_to, currency FROM imports WHERE id = ?)""",
        importId);
    forget(sql, importId);
  }

  /** Drops what was saved for an import, which can then no longer be undone. */
  static void forget(Sql sql, long importId) throws SQLException {
    List<String> tables = new ArrayList<>(List.of("keys", "suppressions"));
    Stream.of(Unit.values()).forEach(unit -> unit.tables.forEach(each -> tables.add(each.name())));
    for (String table : tables) {
      sql.update("DELETE FROM undo_" + table + " WHERE import_id = ?", importId);
    }
    sql.update("UPDATE imports SET undoable = 0 WHERE id = ?", importId);
  }

  /** Drops what was saved for all but the latest few imports. */
  static void forgetAllBut(Sql sql, int latest) throws SQLException {
    List<Long> ids =
        sql.list(
            "SELECT id FROM imports WHERE undoable = 1 ORDER BY id DESC", row -> row.getLong(1));
    for (long id : ids.subList(Math.min(latest, ids.size()), ids.size())) {
      forget(sql, id);
    }
  }

  private static String addedCustomers(long importId) {
    return "%s EXCEPT SELECT id FROM undo_customers WHERE import_id = %s"
        .formatted(Unit.CUSTOMER.keysOf(importId), importId);
  }

  /** A feed's events need their customer, who stays without the consent that the file gave. */
  private static void keepCustomersWithLaterEvents(Sql sql, long importId) throws SQLException {
    String staying =
        """
        SELECT c.id FROM customers c WHERE c.id IN (%s)
          AND (EXISTS (SELECT 1 FROM customer_events e WHERE e.customer_id = c.id)
            OR c.id IN (SELECT customer_id FROM customer_aliases))"""
            .formatted(addedCustomers(importId));
    String withoutConsent =
        Stream.of(Channel.values())
            .map(
                each ->
                    "%1$s = CASE WHEN %1$s < 0 THEN -1 ELSE 0 END".formatted(each.consentColumn()))
            .collect(joining(", "));
    sql.update("UPDATE customers SET %s WHERE id IN (%s)".formatted(withoutConsent, staying));
    sql.update(
        "DELETE FROM undo_keys WHERE import_id = ? AND unit = ? AND number IN (" + staying + ")",
        importId,
        Unit.CUSTOMER.name());
  }

  private static String columnsOf(Sql sql, String table) throws SQLException {
    try (PreparedStatement query = sql.prepare("SELECT * FROM " + table + " LIMIT 0");
        ResultSet none = query.executeQuery()) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
        names.add(none.getMetaData().getColumnName(i));
      }
      return String.join(", ", names);
    }
  }
}
