package dev.pleat.marketing.shop;

import dev.pleat.sql.Dialect.RowLock;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Records Pleat's own sending beside the imported history, where rankings, engagement conditions
 * and the next scan find it. Every method may be repeated.
 */
public final class CampaignHistory {
  private CampaignHistory() {}

  /**
   * One message of a campaign.
   *
   * @param id stable, and one per message step, such as {@code cmp-3/email-1}
   */
  public record Mailing(String id, String name, Channel channel, @Nullable String subject) {}

  /** What a recipient did with a message. */
  public enum Response {
    OPENED("opened = 1"),
    CLICKED("opened = 1, clicked = 1"),
    UNSUBSCRIBED("unsubscribed = 1"),
    BOUNCED("bounced = 1");

    private final String assignment;

    Response(String assignment) {
      this.assignment = assignment;
    }
  }

  public static void sent(Sql sql, Mailing mailing, long customer, Instant at) throws SQLException {
    sql.update(
        """
        INSERT INTO past_campaigns (id, name, channel, subject, sent_at, own)
        VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT (id) DO NOTHING""",
        mailing.id(),
        mailing.name(),
        mailing.channel().key(),
        mailing.subject(),
        at.getEpochSecond());
    sql.update(
        """
        INSERT INTO campaign_touches (campaign_id, customer_id, sent_at) VALUES (?, ?, ?)
        ON CONFLICT (campaign_id, customer_id) DO UPDATE SET sent_at = excluded.sent_at""",
        mailing.id(),
        currentId(sql, customer),
        at.getEpochSecond());
  }

  /** Does nothing unless the mailing was recorded as sent to this customer. */
  public static void responded(Sql sql, String mailingId, long customer, Response response)
      throws SQLException {
    sql.update(
        "UPDATE campaign_touches SET %s WHERE campaign_id = ? AND customer_id = ?"
            .formatted(response.assignment),
        mailingId,
        currentId(sql, customer));
  }

  /** The customer may have been merged since the message was queued, or be being merged now. */
  private static long currentId(Sql sql, long customer) throws SQLException {
    String query =
        "SELECT id FROM customers WHERE id = "
            + Consent.CURRENT_ID
            + sql.dialect().locking(RowLock.NO_DELETING);
    return sql.first(query, row -> row.getLong(1), customer, customer).orElse(customer);
  }
}
