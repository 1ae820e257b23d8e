package dev.pleat.marketing.sending;

import dev.pleat.json.Json;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The ledger as a journey uses it. */
public final class Ledger {
  static final String LOCAL = "local";

  private static final String IN_SLOT = "campaign = ? AND customer = ? AND entry = ? AND step = ?";

  private Ledger() {}

  /**
   * What a journey needs to know of a message.
   *
   * @param settled when it got its outcome
   */
  public record Progress(Optional<Instant> settled) {}

  /**
   * Runs a transaction that moves people or messages. These take turns, on all replicas, because
   * rates, frequency caps and exclusions span campaigns. So what one reads stays true until it
   * ends. It may be {@linkplain Database#writeBriefly run twice}.
   */
  public static <T> T write(Shop shop, Database.Work<T> work) {
    return shop.database()
        .writeBriefly(
            sql -> {
              // Replicas of the first release, which run on during an upgrade, lock this row.
              Shop.next(sql, "sending");
              return work.in(sql);
            });
  }

  /** The same as {@link #write}, with no result. */
  public static void change(Shop shop, Database.Change change) {
    write(shop, change.asWork());
  }

  /** Makes or updates the tables of templates, campaigns, journeys and messages. */
  public static void migrate(Database database) {
    Migrations.apply(
        database,
        "campaigns",
        List.of("1-campaigns.sql", "2-safe-sending.sql", "3-events-and-tests.sql"));
  }

  /** Sets the wording in which a campaign's messages go out from now on. */
  public static void approve(Sql sql, String campaign, String name, List<Template> templates)
      throws SQLException {
    sql.update("DELETE FROM approved_templates WHERE campaign = ?", campaign);
    for (Template template : templates) {
      sql.update(
          "INSERT INTO approved_templates VALUES (?, ?, ?, ?)",
          campaign,
          template.id(),
          name,
          Json.write(template));
    }
  }

  /**
   * Queues a message, unless its slot is taken.
   *
   * @param real whether it was approved to leave this server
   */
  public static void queue(Sql sql, Slot slot, Template template, boolean real, Instant now)
      throws SQLException {
    sql.update(
        """
        INSERT INTO messages
          (id, campaign, customer, entry, step, template, channel, lane, status, queued_at, due_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?)
        ON CONFLICT (campaign, customer, entry, step) DO NOTHING""",
        UUID.randomUUID().toString(),
        slot.campaign(),
        slot.customer(),
        slot.entry(),
        slot.step(),
        template.id(),
        template.channel().key(),
        real ? template.channel().key() : LOCAL,
        now.getEpochSecond(),
        now.getEpochSecond());
  }

  /** Empty if nothing was ever queued in this slot. */
  public static Optional<Progress> progress(Sql sql, Slot slot) throws SQLException {
    return sql.first(
        "SELECT settled_at FROM messages WHERE " + IN_SLOT,
        row -> new Progress(Optional.ofNullable(instant(row, "settled_at"))),
        slot.campaign(),
        slot.customer(),
        slot.entry(),
        slot.step());
  }

  /** When the person first opened or clicked the latest message that reached them on this entry. */
  public static Optional<Instant> response(Sql sql, Slot slot, boolean click) throws SQLException {
    return sql.first(
            """
        SELECT opened_at, clicked_at FROM messages
        WHERE campaign = ? AND customer = ? AND entry = ? AND status IN %s
        ORDER BY sent_at DESC, step DESC"""
                .formatted(Status.MAY_HAVE_ARRIVED),
            row -> Optional.ofNullable(instant(row, click ? "clicked_at" : "opened_at")),
            slot.campaign(),
            slot.customer(),
            slot.entry())
        .flatMap(time -> time);
  }

  /** Takes back a message that has not left. */
  public static void withdraw(Sql sql, Slot slot, String reason, Instant now) throws SQLException {
    sql.update(
        "UPDATE messages SET status = 'skipped', detail = ?, settled_at = ? WHERE status = 'queued' AND "
            + IN_SLOT,
        reason,
        now.getEpochSecond(),
        slot.campaign(),
        slot.customer(),
        slot.entry(),
        slot.step());
  }

  /** Cancels every message of a campaign that has not left. */
  public static void cancel(Sql sql, String campaign, Instant now) throws SQLException {
    sql.update(
        "UPDATE messages SET status = 'cancelled', settled_at = ? WHERE campaign = ? AND status = 'queued'",
        now.getEpochSecond(),
        campaign);
  }

  public static boolean hasNews(Sql sql) throws SQLException {
    return sql.number("SELECT 1 FROM messages WHERE news = 1 LIMIT 1") == 1;
  }

  /** The messages that got an outcome, an open or a click since this was last called. */
  public static List<Slot> takeNews(Sql sql) throws SQLException {
    return sql.list(
        "UPDATE messages SET news = 0 WHERE news = 1 RETURNING campaign, customer, entry, step",
        Slot::read);
  }

  /** Gives a message its outcome, if it still has the status that the caller saw. */
  static void settle(
      Sql sql, String id, Status seen, Status outcome, @Nullable String detail, Instant now)
      throws SQLException {
    sql.update(
        """
        UPDATE messages SET status = ?, detail = ?, settled_at = ?,
          news = CASE WHEN campaign IS NULL THEN 0 ELSE 1 END
        WHERE id = ? AND status = ?""",
        outcome.key(),
        detail,
        now.getEpochSecond(),
        id,
        seen.key());
  }

  /** Puts a message that has certainly not left back in the queue. */
  static void postpone(Sql sql, String id, String reason, Instant until) throws SQLException {
    sql.update(
        "UPDATE messages SET status = 'queued', sent_at = NULL, detail = ?, due_at = ? WHERE id = ? AND settled_at IS NULL",
        reason,
        until.getEpochSecond(),
        id);
  }

  /** Records exactly what is about to leave. Once this commits, the message counts as sent. */
  static void claim(Sql sql, Envelope envelope, boolean tracked, Instant now) throws SQLException {
    sql.update(
        """
        UPDATE messages SET status = 'sending', held = 0, attempts = attempts + 1, sent_at = ?, address = ?, content = ?,
          tracked = ? WHERE id = ?""",
        now.getEpochSecond(),
        envelope.address(),
        Json.write(envelope.content()),
        tracked ? 1 : 0,
        envelope.id());
  }

  /** A time that may be NULL. */
  public static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
    Long second = Columns.optionalLong(row, column);
    return second == null ? null : Instant.ofEpochSecond(second);
  }
}
