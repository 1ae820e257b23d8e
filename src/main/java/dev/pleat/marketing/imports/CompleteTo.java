package dev.pleat.marketing.imports;

import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Moves the day that orders are complete to, as one file of orders is imported. */
final class CompleteTo {
  private static final String LATEST = "SELECT MAX(placed_at) FROM orders";

  private final Job job;
  private final Shop shop;
  private final Sql sql;
  private final long future;
  private final long latestBefore;
  private long latestInFile = Long.MIN_VALUE;

  CompleteTo(Job job) throws SQLException {
    this.job = job;
    this.shop = job.shop();
    this.sql = job.statements().sql();
    // Tomorrow has already begun in some time zones.
    this.future = shop.today().plusDays(2).atStartOfDay(shop.zone()).toEpochSecond();
    this.latestBefore = sql.number(LATEST);
  }

  /** Such a date is a mistake, and says nothing of how far the file goes. */
  boolean isInFuture(long placedAt) {
    return placedAt >= future;
  }

  void saw(long placedAt) {
    if (!isInFuture(placedAt)) {
      latestInFile = Math.max(latestInFile, placedAt);
    }
  }

  /** Call once the file's orders are stored. */
  void store() throws SQLException {
    Optional<LocalDate> day =
        Stream.of(earlier(), ofFile()).flatMap(Optional::stream).max(Comparator.naturalOrder());
    sql.update("UPDATE shop SET complete_to = ?", day.map(LocalDate::toString).orElse(null));
  }

  /** The day as it stood, unless it rested on an order whose date this file has corrected. */
  private Optional<LocalDate> earlier() throws SQLException {
    Optional<LocalDate> day =
        sql.first("SELECT complete_to FROM shop", row -> row.getString(1)).map(LocalDate::parse);
    if (day.isEmpty()
        || sql.number(LATEST) >= latestBefore
        || dayOf(latestBefore).isBefore(day.get())) {
      return day;
    }
    LocalDate lastOrder = dayOf(sql.number(LATEST + " WHERE placed_at < ?", future));
    return lastOrder.isBefore(day.get()) ? Optional.of(lastOrder) : day;
  }

  /** The day of the file's last order, unless the user knows better. Today is not over yet. */
  private Optional<LocalDate> ofFile() {
    LocalDate stated = job.options().completeTo();
    if (stated != null && stated.isAfter(shop.today())) {
      job.tally()
          .note(
              "Orders are said to be complete to %s, which is in the future. Journeys will not wait for later files until then."
                  .formatted(stated));
    }
    if (stated != null || latestInFile == Long.MIN_VALUE) {
      return Optional.ofNullable(stated);
    }
    LocalDate yesterday = shop.today().minusDays(1);
    return Optional.of(dayOf(latestInFile).isAfter(yesterday) ? yesterday : dayOf(latestInFile));
  }

  private LocalDate dayOf(long second) {
    return LocalDate.ofInstant(Instant.ofEpochSecond(second), shop.zone());
  }
}
