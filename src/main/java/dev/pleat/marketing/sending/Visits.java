package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.CampaignHistory.Response;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells people's opens and clicks from those of mail gateways, which fetch links to scan them. A
 * visit is counted a few seconds late, when it is known whether other links were fetched with it.
 * Until then it is kept in the express tables, so that no import delays it.
 */
@Singleton
public record Visits(Shop shop) {
  static final int IMAGE = -1;
  static final int UNSUBSCRIBE_PAGE = -2;

  private static final Duration ON_DELIVERY = Duration.ofSeconds(10);
  private static final int TOGETHER_SECONDS = 2;
  private static final int KEPT_SECONDS = 60;
  private static final int BATCH = 500;
  private static final Pattern SCANNER =
      Pattern.compile("(?i)bot[/-]|crawler|spider|scanner|barracuda|mimecast|proofpoint|safelinks");

  private record Visit(String message, int link, long at, boolean automatic) {}

  public Visits {
    Migrations.apply(shop.database().express(), "visits", List.of("1-visits.sql"));
  }

  /**
   * @param link a link's position, {@link #IMAGE} or {@link #UNSUBSCRIBE_PAGE}
   */
  void note(Sent message, int link, String userAgent) {
    if (message.isTest()) {
      return;
    }
    Instant now = shop.clock().instant();
    if (message.channel() == Channel.IN_APP) {
      Ledger.change(shop, sql -> credit(sql, message, link, now));
      return;
    }
    Instant sentAt = message.sentAt();
    boolean automatic =
        SCANNER.matcher(userAgent).find()
            || (sentAt != null && now.isBefore(sentAt.plus(ON_DELIVERY)));
    shop.database()
        .express()
        .changeAtOnce(
            sql ->
                sql.update(
                    "INSERT INTO link_visits VALUES (?, ?, ?, ?, 0) ON CONFLICT DO NOTHING",
                    message.id(),
                    link,
                    now.getEpochSecond(),
                    automatic ? 1 : 0));
  }

  /** Counts the visits that are old enough to judge. To count one twice changes nothing. */
  public void count() {
    Database express = shop.database().express();
    long now = shop.clock().instant().getEpochSecond();
    String query =
        "SELECT * FROM link_visits WHERE counted = 0 AND visited_at < ? ORDER BY visited_at LIMIT ?";
    while (true) {
      List<Visit> due =
          express.read(
              sql -> sql.list(query, row -> judge(sql, row), now - TOGETHER_SECONDS, BATCH));
      if (due.isEmpty()) {
        return;
      }
      Ledger.change(shop, sql -> count(sql, due));
      express.write("visits", sql -> markCounted(sql, due));
    }
  }

  private static void count(Sql sql, List<Visit> visits) throws SQLException {
    for (Visit visit : visits) {
      Optional<Sent> message = Sent.find(sql, visit.message());
      Instant at = Instant.ofEpochSecond(visit.at());
      if (message.isPresent() && visit.automatic()) {
        message.get().stamp(sql, "scanned_at", at);
      } else if (message.isPresent()) {
        credit(sql, message.get(), visit.link(), at);
      }
    }
  }

  /** Also drops the visits that are too old to have come together with a later one. */
  private static int markCounted(Sql sql, List<Visit> visits) throws SQLException {
    for (Visit visit : visits) {
      sql.update(
          "UPDATE link_visits SET counted = 1 WHERE message = ? AND link = ? AND visited_at = ?",
          visit.message(),
          visit.link(),
          visit.at());
    }
    long latest = visits.get(visits.size() - 1).at();
    return sql.update(
        "DELETE FROM link_visits WHERE counted = 1 AND visited_at < ?", latest - KEPT_SECONDS);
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

  private static Visit judge(Sql sql, ResultSet row) throws SQLException {
    String message = row.getString("message");
    long at = row.getLong("visited_at");
    long linksTogether =
        sql.number(
            "SELECT COUNT(DISTINCT link) FROM link_visits WHERE message = ? AND link <> ? AND visited_at BETWEEN ? AND ?",
            message,
            IMAGE,
            at - TOGETHER_SECONDS,
            at + TOGETHER_SECONDS);
    return new Visit(
        message, row.getInt("link"), at, row.getInt("automatic") == 1 || linksTogether > 1);
  }
}
