package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.CampaignHistory.Response;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells people's opens and clicks from those of mail gateways, which fetch links to scan them. A
 * visit is counted a few seconds late, when it is known whether other links were fetched with it.
 */
@Singleton
public record Visits(Shop shop) {
  static final int IMAGE = -1;
  static final int UNSUBSCRIBE_PAGE = -2;

  private static final Duration ON_DELIVERY = Duration.ofSeconds(10);
  private static final int TOGETHER_SECONDS = 2;
  private static final int KEPT_SECONDS = 60;
  private static final Pattern SCANNER =
      Pattern.compile("(?i)bot[/-]|crawler|spider|scanner|barracuda|mimecast|proofpoint|safelinks");

  private record Visit(String message, int link, long at, boolean automatic) {}

  /**
   * @param link a link's position, {@link #IMAGE} or {@link #UNSUBSCRIBE_PAGE}
   */
  void note(Sent message, int link, String userAgent) {
    if (message.isTest()) {
      return;
    }
    Instant now = shop.clock().instant();
    if (message.channel() == Channel.IN_APP) {
      shop.change(
          sql -> {
            Ledger.lock(sql);
            credit(sql, message, link, now);
          });
      return;
    }
    Instant sentAt = message.sentAt();
    boolean automatic =
        SCANNER.matcher(userAgent).find()
            || (sentAt != null && now.isBefore(sentAt.plus(ON_DELIVERY)));
    shop.change(
        sql ->
            sql.update(
                "INSERT INTO link_visits VALUES (?, ?, ?, ?, 0) ON CONFLICT DO NOTHING",
                message.id(),
                link,
                now.getEpochSecond(),
                automatic ? 1 : 0));
  }

  /** Counts the visits that are old enough to judge. */
  public void count() {
    long now = shop.clock().instant().getEpochSecond();
    Clause due =
        Clause.of(
            "SELECT * FROM link_visits WHERE counted = 0 AND visited_at < ?",
            now - TOGETHER_SECONDS);
    if (shop.read(sql -> due.then("LIMIT 1").rows(sql, Visits::read)).isEmpty()) {
      return;
    }
    shop.change(
        sql -> {
          Ledger.lock(sql);
          for (Visit visit : due.then("ORDER BY visited_at").rows(sql, Visits::read)) {
            Optional<Sent> message = Sent.find(sql, visit.message());
            if (message.isPresent()) {
              count(sql, visit, message.get());
            }
          }
          sql.update(
              "UPDATE link_visits SET counted = 1 WHERE visited_at < ?", now - TOGETHER_SECONDS);
          sql.update("DELETE FROM link_visits WHERE visited_at < ?", now - KEPT_SECONDS);
        });
  }

  private static void count(Sql sql, Visit visit, Sent message) throws SQLException {
    Instant at = Instant.ofEpochSecond(visit.at());
    long linksTogether =
        sql.number(
            "SELECT COUNT(DISTINCT link) FROM link_visits WHERE message = ? AND link <> ? AND visited_at BETWEEN ? AND ?",
            visit.message(),
            IMAGE,
            visit.at() - TOGETHER_SECONDS,
            visit.at() + TOGETHER_SECONDS);
    if (visit.automatic() || linksTogether > 1) {
      message.stamp(sql, "scanned_at", at);
    } else {
      credit(sql, message, visit.link(), at);
    }
  }

  /** A click is an open too, as many readers load no images. */
  private static void credit(Sql sql, Sent message, int link, Instant at) throws SQLException {
    if (link == UNSUBSCRIBE_PAGE) {
      return;
    }
    message.stamp(sql, "opened_at", at);
    if (link != IMAGE) {
      message.stamp(sql, "clicked_at", at);
    }
    message.tellHistory(sql, link == IMAGE ? Response.OPENED : Response.CLICKED);
  }

  private static Visit read(ResultSet row) throws SQLException {
    return new Visit(
        row.getString("message"),
        row.getInt("link"),
        row.getLong("visited_at"),
        row.getInt("automatic") == 1);
  }
}
