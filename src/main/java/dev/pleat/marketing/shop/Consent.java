package dev.pleat.marketing.shop;

import dev.pleat.async.Pool;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Who may be contacted. An opt-out is kept against both the customer and the address, so it
 * outlives a change of either, and no import lifts it. What is recorded here also outlives the
 * undoing of an import.
 */
public final class Consent {
  /** The id of the customer that the two parameters name, who may have been merged since. */
  static final String CURRENT_ID =
      "COALESCE((SELECT customer_id FROM customer_merges WHERE old_id = ?), ?)";

  private static final Pool WITHDRAWALS = new Pool("consent", 4);

  private Consent() {}

  /** The check to make at send time. An unknown customer has no address. */
  public static Reach reach(Sql sql, long customer, Channel channel) throws SQLException {
    String query =
        "SELECT c.%s, %s, %s FROM customers c WHERE c.id = %s"
            .formatted(
                channel.addressColumn(),
                channel.reachableSql(),
                channel.suppressedSql(),
                CURRENT_ID);
    return sql.first(query, Consent::reachOf, customer, customer)
        .orElse(new Reach(Reach.Verdict.NO_ADDRESS, null));
  }

  private static Reach reachOf(ResultSet row) throws SQLException {
    String address = row.getString(1);
    if (address == null) {
      return new Reach(Reach.Verdict.NO_ADDRESS, null);
    }
    if (row.getBoolean(2)) {
      return new Reach(Reach.Verdict.REACHABLE, address);
    }
    return new Reach(
        row.getBoolean(3) ? Reach.Verdict.SUPPRESSED : Reach.Verdict.NO_CONSENT, address);
  }

  /**
   * Withdraws a customer's consent. Doing so twice changes nothing. Sending has stopped when this
   * returns. The customer's own row may be an import's for long, so it is changed on other threads,
   * where it cannot delay suppressing other addresses.
   */
  public static CompletableFuture<Void> unsubscribe(Shop shop, long customer, Channel channel) {
    Instant now = shop.clock().instant();
    shop.database().changeBriefly(sql -> suppressAddressOf(sql, customer, channel, now));
    return CompletableFuture.runAsync(
        () -> shop.database().changeBriefly(sql -> unsubscribe(sql, customer, channel, now)),
        WITHDRAWALS);
  }

  /** The same, inside the caller's transaction. */
  public static void unsubscribe(Sql sql, long customer, Channel channel, Instant at)
      throws SQLException {
    set(sql, customer, channel, -1);
    suppressAddressOf(sql, customer, channel, at);
  }

  private static void suppressAddressOf(Sql sql, long customer, Channel channel, Instant at)
      throws SQLException {
    String address = reach(sql, customer, channel).address();
    if (address != null) {
      suppress(sql, channel, address, "unsubscribed", at);
    }
  }

  /**
   * Stops all sending to an address, whoever holds it.
   *
   * @param reason such as {@code bounced} or {@code stop}
   */
  public static void suppress(Sql sql, Channel channel, String address, String reason, Instant at)
      throws SQLException {
    sql.update(
        "INSERT INTO suppressions VALUES (?, ?, ?, ?) ON CONFLICT (channel, address) DO NOTHING",
        channel.key(),
        channel.normalise(address),
        reason,
        at.getEpochSecond());
    sql.update(
        "DELETE FROM undo_suppressions WHERE channel = ? AND address = ?",
        channel.key(),
        channel.normalise(address));
  }

  /** Records that a customer has asked to hear from the shop. Only this lifts an opt-out. */
  public static void subscribe(Sql sql, long customer, Channel channel) throws SQLException {
    set(sql, customer, channel, 1);
    String address = reach(sql, customer, channel).address();
    if (address != null) {
      sql.update(
          "DELETE FROM suppressions WHERE channel = ? AND address = ?", channel.key(), address);
    }
  }

  private static void set(Sql sql, long customer, Channel channel, int consent)
      throws SQLException {
    for (String table : List.of("customers", "undo_customers")) {
      sql.update(
          "UPDATE %s SET %s = ? WHERE id = %s"
              .formatted(table, channel.consentColumn(), CURRENT_ID),
          consent,
          customer,
          customer);
    }
  }
}
