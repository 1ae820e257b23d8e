package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.route.Paging;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The addresses that get no messages, and why. */
@Singleton
public record Suppressions(Shop shop) {
  static final String BOUNCED = "bounced";
  static final String REPORTED = "reported";
  static final String COMPLAINED = "complained";
  static final String UNSUBSCRIBED = "unsubscribed";
  static final String STOP = "stop";

  /** Every other reason is the recipient's own wish. */
  private static final Set<String> LIFTABLE = Set.of(BOUNCED, REPORTED);

  /**
   * One suppressed address.
   *
   * @param liftable false for an opt-out, which only its owner's new consent ends
   */
  public record Item(
      Channel channel, String address, String reason, Instant since, boolean liftable) {}

  /** The newest first, of those whose address contains a text. */
  public Page<Item> list(String text, Paging paging) {
    Clause from =
        Clause.of(
            "FROM suppressions WHERE LOWER(address) LIKE ? ESCAPE '!'",
            Clause.containing(text.strip().toLowerCase(Locale.ROOT)));
    Clause page =
        from.between("SELECT * ", "")
            .then(
                "ORDER BY since DESC, address, channel LIMIT ? OFFSET ?",
                paging.limit(),
                paging.offset());
    return shop.read(
        sql ->
            new Page<>(
                page.rows(sql, Suppressions::item),
                from.between("SELECT COUNT(*) ", "").number(sql)));
  }

  /** Suppresses an address on the word of the shop's own people or systems. */
  public void report(Channel channel, String address) {
    Ledger.change(shop, sql -> add(sql, channel, address, REPORTED, shop.clock().instant()));
  }

  public void lift(Channel channel, String address) {
    Ledger.change(
        shop,
        sql -> {
          String reason =
              reason(sql, channel, address)
                  .orElseThrow(() -> Refusal.notFound(address + " is not suppressed."));
          if (!LIFTABLE.contains(reason)) {
            throw Refusal.conflict(
                address + " opted out, so only their own new consent can lift this.");
          }
          remove(sql, channel, address);
        });
  }

  /** An opt-out replaces a reason that could be lifted, so that lifting never undoes it. */
  static void add(Sql sql, Channel channel, String address, String reason, Instant now)
      throws SQLException {
    if (!LIFTABLE.contains(reason)
        && reason(sql, channel, address).filter(LIFTABLE::contains).isPresent()) {
      remove(sql, channel, address);
    }
    Consent.suppress(sql, channel, address, reason, now);
  }

  /** START undoes STOP, and shows that the number works. It gives no consent. */
  static void restart(Sql sql, String number) throws SQLException {
    if (reason(sql, Channel.SMS, number).filter(Set.of(STOP, BOUNCED)::contains).isPresent()) {
      remove(sql, Channel.SMS, number);
    }
  }

  private static Optional<String> reason(Sql sql, Channel channel, String address)
      throws SQLException {
    return sql.first(
        "SELECT reason FROM suppressions WHERE channel = ? AND address = ?",
        row -> row.getString(1),
        channel.key(),
        channel.normalise(address));
  }

  private static void remove(Sql sql, Channel channel, String address) throws SQLException {
    sql.update(
        "DELETE FROM suppressions WHERE channel = ? AND address = ?",
        channel.key(),
        channel.normalise(address));
  }

  private static Item item(ResultSet row) throws SQLException {
    String reason = row.getString("reason");
    return new Item(
        Channel.of(row.getString("channel")),
        row.getString("address"),
        reason,
        Instant.ofEpochSecond(row.getLong("since")),
        LIFTABLE.contains(reason));
  }
}
