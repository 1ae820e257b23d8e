package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import java.util.List;

/**
 * Buyers who open nothing that they are sent, where there are more of them than chance explains.
 */
final class SilentSubscribers implements Detector {
  private static final int WINDOW = 180;
  private static final int LEAST_MESSAGES = 5;

  @Override
  public List<Finding> detect(Survey survey) {
    int days = WINDOW + survey.staleDays();
    Condition buyer = Condition.where(Field.ORDERS, Operator.AT_LEAST, 1);
    Condition mailed =
        Condition.where(Field.MESSAGES_RECEIVED, Operator.AT_LEAST, LEAST_MESSAGES).within(days);
    Condition silent =
        Condition.all(
            buyer, mailed, Condition.where(Field.MESSAGES_OPENED, Operator.IS, 0).within(days));
    long found = survey.segments().count(silent).matched();
    if (found < FEWEST) {
      return List.of();
    }
    List<Inboxes> inboxes = inboxes(survey, Condition.all(buyer, mailed), days);
    double openRate =
        inboxes.stream().mapToDouble(Inboxes::opens).sum()
            / inboxes.stream().mapToDouble(each -> (double) each.people() * each.messages()).sum();
    double byChance =
        inboxes.stream()
            .mapToDouble(each -> each.people() * Math.pow(1 - openRate, (double) each.messages()))
            .sum();
    if (found < Math.max(1.5 * byChance, byChance + CLEAR * Math.sqrt(byChance))) {
      return List.of();
    }
    String evidence =
        "%s buyers got %d or more messages in the last %d days and opened none. At the usual open rate of %s, chance would explain about %s."
            .formatted(
                Survey.count(found),
                LEAST_MESSAGES,
                WINDOW,
                Survey.percent(openRate),
                Survey.count(Math.round(byChance)));
    return List.of(
        survey.project(
            new Survey.Lead(
                "silent-subscribers",
                Finding.Kind.UNDER_ENGAGED,
                "Reach buyers who never open",
                silent,
                List.of(evidence),
                survey.recentSpend(silent),
                "as they did in the last " + Survey.DAYS + " days",
                "Try them by SMS or push instead of email, and keep a holdout.")));
  }

  /** The people who were sent a given number of messages, and their opens in all. */
  private record Inboxes(long messages, long people, double opens) {}

  private static List<Inboxes> inboxes(Survey survey, Condition mailed, int days) {
    ShopStatus status = survey.status();
    Clause query =
        Clause.of(
                """
                SELECT messages, COUNT(*), SUM(opens) FROM (
                  SELECT COUNT(*) AS messages, SUM(x.opened) AS opens
                  FROM campaign_touches x JOIN past_campaigns m ON m.id = x.campaign_id
                  WHERE x.bounced = 0 AND COALESCE(x.sent_at, m.sent_at) >= ?
                    AND (m.own = 1 OR COALESCE(x.sent_at, m.sent_at) < ?) AND x.customer_id IN""",
                status.startOf(status.asOf().minusDays(days)),
                status.cutoff())
            .then(survey.segments().select("c.id", mailed).between("(", ")"))
            .then("GROUP BY x.customer_id) inbox GROUP BY messages");
    return survey.rows(query, row -> new Inboxes(row.getLong(1), row.getLong(2), row.getDouble(3)));
  }
}
