package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** Pauses a campaign whose messages keep failing. Every method joins the caller's transaction. */
public final class Brake {
  private static final int RECENT = 20;

  private Brake() {}

  /** Pauses a running campaign, with a reason for the person who can resume it. */
  public static void pause(Sql sql, String campaign, String reason) throws SQLException {
    sql.update(
        "UPDATE campaign_runs SET state = 'paused', pause_reason = ? WHERE campaign = ? AND state = 'running'",
        reason,
        campaign);
  }

  /** Forgets why a campaign was paused, and puts its refused messages at the back of the queue. */
  public static void release(Sql sql, String campaign, Instant now) throws SQLException {
    sql.update(
        "UPDATE campaign_runs SET pause_reason = NULL, resumed_at = ? WHERE campaign = ?",
        now.getEpochSecond(),
        campaign);
    sql.update(
        "UPDATE messages SET held = 0, due_at = ? WHERE campaign = ? AND held = 1",
        now.getEpochSecond(),
        campaign);
  }

  /** Pauses if half of the latest outcomes are bad. Those from before a resume do not count. */
  static void checkOutcomes(Sql sql, String campaign, Channel channel) throws SQLException {
    List<String> reasons =
        sql.list(
            """
        SELECT COALESCE(detail, '') FROM (
          SELECT status, detail, settled_at FROM messages
          WHERE campaign = ? AND lane = ? AND sent_at IS NOT NULL
            AND settled_at > (SELECT resumed_at FROM campaign_runs WHERE campaign = ?)
          ORDER BY settled_at DESC LIMIT ?) AS latest
        WHERE status <> 'sent' ORDER BY settled_at DESC""",
            row -> row.getString(1),
            campaign,
            channel.key(),
            campaign,
            RECENT);
    if (reasons.size() >= RECENT / 2) {
      pause(
          sql,
          campaign,
          "%d of its latest messages bounced, failed or got no answer. The rest are still queued. The last reason was: %s"
              .formatted(reasons.size(), reasons.get(0)));
    }
  }
}
