package dev.pleat.marketing.shop;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import dev.pleat.text.Bundled;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The one brand that a deployment serves: its database, calendar and currency. */
public final class Shop {
  private final Database database;
  private final Clock clock;
  private final Settings settings;
  private final Map<String, Object> derivations = new ConcurrentHashMap<>();

  /**
   * What the deployment says about the shop.
   *
   * @param asOf the date to count from, meaning the start of that day; without it, now
   * @param currency an ISO code; without it, the one that the orders name, if they do
   */
  public record Settings(ZoneId zone, Optional<LocalDate> asOf, Optional<String> currency) {
    public static final Settings DEFAULT =
        new Settings(ZoneId.of("UTC"), Optional.empty(), Optional.empty());

    public Settings on(LocalDate day) {
      return new Settings(zone, Optional.of(day), currency);
    }
  }

  private Shop(Database database, Clock clock, Settings settings) {
    this.database = database;
    this.clock = clock;
    this.settings = settings;
  }

  /** Opens the shop, making or updating its tables. */
  public static Shop open(Database database, Clock clock, Settings settings) {
    Migrations.apply(
        database,
        "shop",
        List.of("1-shop.sql", "2-imports.sql", "3-products.sql", "4-purchases.sql"));
    Migrations.apply(database, "erasures", List.of("1-erasures.sql"));
    return new Shop(database, clock, settings);
  }

  public Database database() {
    return database;
  }

  /** Short for {@link Database#read}. */
  public <T> T read(Database.Work<T> work) {
    return database.read(work);
  }

  /** Short for {@link Database#write}. */
  public <T> T write(Database.Work<T> work) {
    return database.write(work);
  }

  /** Short for {@link Database#change}. */
  public void change(Database.Change change) {
    database.change(change);
  }

  public Clock clock() {
    return clock;
  }

  public ZoneId zone() {
    return settings.zone();
  }

  /** Today by the clock, whatever the as-of date is. */
  public LocalDate today() {
    return LocalDate.ofInstant(clock.instant(), zone());
  }

  public ShopStatus status() {
    return database.read(this::status);
  }

  public ShopStatus status(Sql sql) throws SQLException {
    return sql.first("SELECT * FROM shop", row -> status(sql, row)).orElseThrow();
  }

  private ShopStatus status(Sql sql, ResultSet shop) throws SQLException {
    boolean synthetic = shop.getInt("synthetic") == 1;
    Optional<LocalDate> completeTo =
        Optional.ofNullable(shop.getString("complete_to")).map(LocalDate::parse);
    // The sample shop gets no new orders, so its calendar stops where they do.
    Optional<LocalDate> fixed =
        settings.asOf().or(() -> completeTo.filter(day -> synthetic).map(day -> day.plusDays(1)));
    LocalDate today = today();
    LocalDate lastDay = fixed.map(day -> day.minusDays(1)).orElse(today);
    Optional<LocalDate> first = orderDay(sql, "MIN", lastDay);
    return new ShopStatus(
        fixed.orElse(today),
        lastDay,
        zone(),
        settings.currency().orElse(shop.getString("currency")),
        first.orElse(null),
        orderDay(sql, "MAX", lastDay).orElse(null),
        completeTo
            .filter(day -> first.isPresent())
            .map(day -> day.isAfter(lastDay) ? lastDay : day)
            .orElse(null),
        synthetic,
        shop.getLong("version"));
  }

  private Optional<LocalDate> orderDay(Sql sql, String extreme, LocalDate lastDay)
      throws SQLException {
    return sql.first(
            "SELECT %s(placed_at) AS at FROM orders WHERE placed_at < ?".formatted(extreme),
            row -> Optional.ofNullable(Columns.optionalLong(row, "at")),
            lastDay.plusDays(1).atStartOfDay(zone()).toEpochSecond())
        .orElseThrow()
        .map(second -> LocalDate.ofInstant(Instant.ofEpochSecond(second), zone()));
  }

  /** Whether anything has been imported. */
  public static boolean hasData(Sql sql) throws SQLException {
    String query =
        """
        SELECT 1 WHERE EXISTS (SELECT 1 FROM customers) OR EXISTS (SELECT 1 FROM orders)
          OR EXISTS (SELECT 1 FROM past_campaigns)""";
    return sql.number(query) == 1;
  }

  /** The next number of a series that starts at 1 and never repeats. */
  public static long next(Sql sql, String series) throws SQLException {
    return sql.number(
        """
        INSERT INTO shop_counters VALUES (?, 1)
        ON CONFLICT (name) DO UPDATE SET last = shop_counters.last + 1 RETURNING last""",
        series);
  }

  /** Fills a table from the orders in view. */
  @FunctionalInterface
  public interface Derivation {
    /** Does the slow thinking while others can still write, and gives the writing that is left. */
    Database.Change plan(Sql sql, ShopStatus status) throws SQLException;
  }

  private record Plan(String basis, Database.Change change) {}

  /** Runs a derivation, unless the orders in view are those that it last saw. */
  public void keepFresh(String name, Derivation derivation) {
    synchronized (derivations.computeIfAbsent(name, key -> new Object())) {
      boolean fresh = database.read(sql -> isFresh(sql, name));
      while (!fresh) {
        Plan plan = database.read(sql -> new Plan(basis(sql), derivation.plan(sql, status(sql))));
        fresh = database.write("derived/" + name, sql -> apply(sql, name, plan));
      }
    }
  }

  /** An import, or another replica, may have got in since the plan was made. */
  private boolean apply(Sql sql, String name, Plan plan) throws SQLException {
    if (plan.basis().equals(basis(sql)) && !isFresh(sql, name)) {
      plan.change().in(sql);
      sql.update(
          "INSERT INTO shop_derived VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET basis = excluded.basis",
          name,
          plan.basis());
    }
    return isFresh(sql, name);
  }

  /** Brings {@code customer_totals} up to date. Call it before reading that table. */
  public void refreshTotals() {
    keepFresh("totals", (reading, status) -> sql -> total(sql, status.cutoff()));
  }

  private static void total(Sql sql, long cutoff) throws SQLException {
    sql.update("DELETE FROM customer_totals");
    sql.update(Bundled.text("sql/shop/totals.sql"), cutoff, cutoff);
  }

  private boolean isFresh(Sql sql, String name) throws SQLException {
    String query = "SELECT 1 FROM shop_derived WHERE name = ? AND basis = ?";
    return sql.number(query, name, basis(sql)) == 1;
  }

  private String basis(Sql sql) throws SQLException {
    long orders = sql.number("SELECT orders_version FROM shop");
    return orders + " " + status(sql).horizon() + " " + zone();
  }
}
