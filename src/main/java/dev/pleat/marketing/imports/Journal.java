package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.sql.Dialect.RowLock;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Saves rows before an import changes them. {@link Undo} puts them back, and {@link Changes}
 * compares them with what is there now.
 */
final class Journal {
  /** The number of an import that stays out of the history, and so saves nothing. */
  static final long UNRECORDED = 0;

  private final Statements statements;
  private final long importId;
  private final Map<Unit, Long> lastIds = new EnumMap<>(Unit.class);
  private final Map<Unit, List<String>> saving = new EnumMap<>(Unit.class);
  private long optOuts;

  Journal(Statements statements, long importId) throws SQLException {
    this.statements = statements;
    this.importId = importId;
    Sql sql = statements.sql();
    for (Unit unit : Unit.NUMBERED) {
      lastIds.put(
          unit,
          Math.max(
              sql.number("SELECT MAX(id) FROM " + unit.table()),
              sql.number("SELECT last FROM shop_counters WHERE name = ?", unit.table())));
    }
    lastIds.merge(Unit.CUSTOMER, sql.number("SELECT MAX(old_id) FROM customer_merges"), Math::max);
  }

  long importId() {
    return importId;
  }

  /**
   * The highest id given out before this import. None is used twice, since links in sent mail carry
   * customers' ids, and journeys use those of orders and events as cursors.
   */
  private long lastId(Unit unit) {
    return requireNonNull(lastIds.get(unit));
  }

  /** Whether this import gave out an id. */
  boolean isNew(Unit unit, long id) {
    return id > lastId(unit);
  }

  /** The highest id given out, with those that this import has stored so far. */
  long highestId(Unit unit) throws SQLException {
    return Math.max(lastId(unit), statements.sql().number("SELECT MAX(id) FROM " + unit.table()));
  }

  /** Call before a unit is changed, removed or added. One with a new id needs no call. */
  void save(Unit unit, Object... key) throws SQLException {
    if (importId == UNRECORDED || (lastIds.containsKey(unit) && isNew(unit, (long) key[0]))) {
      return;
    }
    List<String> steps = saving.computeIfAbsent(unit, this::savingOf);
    if (statements.update(steps.get(0), key) == 1) {
      for (String copy : steps.subList(1, steps.size())) {
        statements.update(copy, key);
      }
    }
  }

  /** Call before one customer is merged into another. */
  void saveMerge(long from, long into) throws SQLException {
    if (importId == UNRECORDED) {
      // What earlier imports saved would name a customer who is gone.
      Undo.forgetAllBut(statements.sql(), 0);
      return;
    }
    save(Unit.CUSTOMER, from);
    save(Unit.CUSTOMER, into);
    save(Unit.MERGE, from);
    for (Unit unit : List.of(Unit.ORDER, Unit.EVENT, Unit.MERGE)) {
      String query =
          "SELECT %s FROM %s WHERE customer_id = ?"
              .formatted(unit.tables.get(0).key(), unit.table());
      for (long id : statements.sql().list(query, row -> row.getLong(1), from)) {
        save(unit, id);
      }
    }
    String campaigns = "SELECT campaign_id FROM campaign_touches WHERE customer_id = ?";
    for (String campaign : statements.sql().list(campaigns, row -> row.getString(1), from)) {
      save(Unit.TOUCH, from, campaign);
      save(Unit.TOUCH, into, campaign);
    }
  }

  /** The statement that records a key once, and then those that copy its rows. */
  private List<String> savingOf(Unit unit) {
    String marks = unit.keyColumns.replaceAll("\\w+", "?");
    // An unsubscribe must not change a row whose copy it cannot yet see.
    String lock = statements.sql().dialect().locking(RowLock.NO_CHANGING);
    List<String> steps = new ArrayList<>();
    steps.add(
        "INSERT INTO undo_keys (import_id, unit, %s) VALUES (%s, '%s', %s) ON CONFLICT DO NOTHING"
            .formatted(unit.keyColumns, importId, unit, marks));
    for (Unit.Table table : unit.tables) {
      steps.add(
          "INSERT INTO undo_%1$s SELECT %2$s, t.* FROM %1$s t WHERE (%3$s) = (%4$s)"
                  .formatted(table.name(), importId, table.key(), marks)
              + lock);
    }
    return steps;
  }

  /** Opts a customer out. Undoing the import lifts it, unless the person has opted out too. */
  void optOut(long customer, Channel channel, Instant at) throws SQLException {
    Sql sql = statements.sql();
    if (importId == UNRECORDED) {
      Consent.unsubscribe(sql, customer, channel, at);
      return;
    }
    save(Unit.CUSTOMER, customer);
    optOuts +=
        statements.update(
            "UPDATE customers SET %1$s = -1 WHERE id = ? AND %1$s >= 0"
                .formatted(channel.consentColumn()),
            customer);
    String address = Consent.reach(sql, customer, channel).address();
    String suppress =
        "INSERT INTO suppressions VALUES (?, ?, 'unsubscribed', ?) ON CONFLICT DO NOTHING";
    if (address != null
        && statements.update(suppress, channel.key(), address, at.getEpochSecond()) == 1) {
      statements.update(
          """
          INSERT INTO undo_suppressions VALUES (?, ?, ?)
          ON CONFLICT (channel, address) DO UPDATE SET import_id = excluded.import_id""",
          channel.key(),
          address,
          importId);
    }
  }

  /** How many consents this import has withdrawn. */
  long optOuts() {
    return optOuts;
  }

  /** Records the units that were given new ids. Call after the last row is stored. */
  void close() throws SQLException {
    if (importId == UNRECORDED) {
      return;
    }
    Sql sql = statements.sql();
    for (Unit unit : Unit.NUMBERED) {
      sql.update(
          "INSERT INTO undo_keys (import_id, unit, number) SELECT %s, '%s', id FROM %s WHERE id > ?"
              .formatted(importId, unit, unit.table()),
          lastId(unit));
      sql.update(
          "INSERT INTO shop_counters VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET last = excluded.last",
          unit.table(),
          highestId(unit));
    }
  }
}
