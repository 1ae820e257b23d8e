package dev.pleat.marketing.sending;

import dev.pleat.json.Json;
import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message that was rendered to go out, as the things that happen afterwards need it. */
record Sent(
    String id,
    Slot slot,
    Channel channel,
    String address,
    Rendered content,
    @Nullable Instant sentAt) {
  static Optional<Sent> find(Sql sql, String id) throws SQLException {
    return find(sql, Clause.of("id = ?", id));
  }

  static Optional<Sent> find(Sql sql, Clause condition) throws SQLException {
    return condition
        .between("SELECT * FROM messages WHERE content IS NOT NULL AND ", " LIMIT 1")
        .rows(sql, Sent::read)
        .stream()
        .findFirst();
  }

  private static Sent read(ResultSet row) throws SQLException {
    return new Sent(
        row.getString("id"),
        Slot.read(row),
        Channel.of(row.getString("channel")),
        row.getString("address"),
        Json.read(row.getString("content"), Rendered.class),
        Ledger.instant(row, "sent_at"));
  }

  boolean isTest() {
    return slot.entry() == 0;
  }

  /** Sets a time, unless it is set already, and lets the journey know. */
  void stamp(Sql sql, String column, Instant at) throws SQLException {
    sql.update(
        "UPDATE messages SET %1$s = ?, news = 1 WHERE id = ? AND %1$s IS NULL".formatted(column),
        at.getEpochSecond(),
        id);
  }

  void tellHistory(Sql sql, CampaignHistory.Response response) throws SQLException {
    CampaignHistory.responded(sql, slot.mailing(channel), slot.customer(), response);
  }
}
