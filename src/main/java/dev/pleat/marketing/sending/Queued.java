package dev.pleat.marketing.sending;

import dev.pleat.json.Json;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Trigger;
import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/** A message that is due, with the template that was approved for it. */
record Queued(
    String id,
    Slot slot,
    String campaignName,
    Template template,
    int attempts,
    int refusals,
    Trigger trigger) {
  private static final String DUE =
      """
      FROM messages m
      JOIN campaign_runs r ON r.campaign = m.campaign AND r.state = 'running'
      JOIN approved_templates t ON t.campaign = m.campaign AND t.id = m.template
      LEFT JOIN journey_entries e ON e.campaign = m.campaign AND e.customer = m.customer AND e.entry = m.entry
      WHERE m.status = 'queued' AND m.due_at <= ?""";

  static List<Queued> due(Sql sql, String lane, Instant now, int limit) throws SQLException {
    return sql.list(
        "SELECT m.id, m.campaign, m.customer, m.entry, m.step, m.attempts, m.refusals, t.campaign_name, t.template, e.event_id, e.order_id "
            + DUE
            + " AND m.lane = ? ORDER BY m.due_at LIMIT ?",
        row ->
            new Queued(
                row.getString("id"),
                Slot.read(row),
                row.getString("campaign_name"),
                Json.read(row.getString("template"), Template.class),
                row.getInt("attempts"),
                row.getInt("refusals"),
                new Trigger(
                    Columns.optionalLong(row, "event_id"),
                    Columns.optionalLong(row, "order_id"),
                    false)),
        now.getEpochSecond(),
        lane,
        limit);
  }

  /** False once another replica has taken it, or its campaign has stopped. */
  boolean isStillDue(Sql sql, Instant now) throws SQLException {
    return sql.number("SELECT 1 " + DUE + " AND m.id = ?", now.getEpochSecond(), id) == 1;
  }

  Channel channel() {
    return template.channel();
  }

  /** Tells the shop's history, where rankings and the next scan find it. */
  void recordAsSent(Sql sql, Instant now) throws SQLException {
    var mailing =
        new CampaignHistory.Mailing(
            slot.mailing(channel()),
            campaignName + ": " + template.name(),
            channel(),
            template.subject());
    CampaignHistory.sent(sql, mailing, slot.customer(), now);
  }
}
