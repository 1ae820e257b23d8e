package dev.pleat.marketing.query;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.ConfinedQuery;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * This replica's copy of the views, in a temporary file that SQLite removes when the process ends.
 * A view is copied when a query first names it, and again once its rows have changed. One query
 * runs at a time, so open questions never take more than one core.
 */
public final class ViewCopy {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
  private static final int MOST_ROWS = 5_000;
  private static final int LONGEST_VALUE = 100_000;
  private static final int BATCH = 2_000;

  private final Shop shop;
  private final ConfinedQuery confined;
  private final Lock turn = new ReentrantLock(true);
  private final Map<View, String> bases = new EnumMap<>(View.class);
  private @Nullable Connection connection;

  public ViewCopy(Shop shop) {
    this(shop, Duration.ofSeconds(15));
  }

  ViewCopy(Shop shop, Duration time) {
    this.shop = shop;
    this.confined = new ConfinedQuery(time, MOST_ROWS, LONGEST_VALUE);
  }

  ArrayNode query(String text) {
    List<View> named = Stream.of(View.values()).filter(view -> view.isNamedIn(text)).toList();
    awaitTurn();
    try {
      Connection copy = open();
      shop.refreshTotals();
      if (named.contains(View.PRODUCTS)) {
        new Products(shop).refresh();
      }
      // One transaction, so that the views agree with each other.
      shop.read(sql -> refresh(named, sql, copy));
      return confined.run(copy, text);
    } catch (ConfinedQuery.Rejected e) {
      throw Refusal.invalid(
          e.getMessage() + (e.malformed ? " The tables are " + tables() + "." : ""));
    } catch (SQLException e) {
      throw new IllegalStateException("The views could not be copied: " + e.getMessage(), e);
    } finally {
      turn.unlock();
    }
  }

  static String tables() {
    return Stream.of(View.values()).map(View::signature).collect(joining(", "));
  }

  private void awaitTurn() {
    try {
      if (turn.tryLock(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Refusal(
        Refusal.Kind.TOO_MANY, "Other queries are still running. Try again in a minute.");
  }

  private Connection open() throws SQLException {
    if (connection == null) {
      connection = new SQLiteConfig().createConnection("jdbc:sqlite:file:");
    }
    return connection;
  }

  private boolean refresh(List<View> views, Sql sql, Connection copy) throws SQLException {
    ShopStatus status = shop.status(sql);
    for (View view : views) {
      String basis = view.basis(sql, status);
      if (!basis.equals(bases.get(view))) {
        bases.remove(view);
        copy.setAutoCommit(false);
        try {
          fill(view, sql, status, copy);
        } finally {
          copy.setAutoCommit(true);
        }
        bases.put(view, basis);
      }
    }
    return true;
  }

  private static void fill(View view, Sql sql, ShopStatus status, Connection copy)
      throws SQLException {
    String table = view.key();
    try (Statement statement = copy.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS " + table);
      statement.execute(
          view.columns.stream()
              .map(column -> column.name() + " " + column.type().declared)
              .collect(joining(", ", "CREATE TABLE " + table + " (", ")")));
      insertRows(view, sql, status, copy);
      for (int i = 0; i < view.indexes.size(); i++) {
        statement.execute(
            "CREATE INDEX %1$s_%2$s ON %1$s (%3$s)".formatted(table, i, view.indexes.get(i)));
      }
      statement.execute("ANALYZE " + table);
    }
  }

  private static void insertRows(View view, Sql sql, ShopStatus status, Connection copy)
      throws SQLException {
    String marks = String.join(", ", Collections.nCopies(view.columns.size(), "?"));
    try (PreparedStatement insert =
        copy.prepareStatement("INSERT INTO " + view.key() + " VALUES (" + marks + ")")) {
      long[] rows = {0};
      view.source(status)
          .forEach(
              sql,
              row -> {
                for (int place = 1; place <= view.columns.size(); place++) {
                  insert.setObject(
                      place, view.columns.get(place - 1).type().read(row, place, status.zone()));
                }
                insert.addBatch();
                if (++rows[0] % BATCH == 0) {
                  insert.executeBatch();
                }
              });
      insert.executeBatch();
    }
  }
}
