package dev.pleat.marketing.analytics;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one campaign did. A null is something that was not measured.
 *
 * @param revenue in millionths
 * @param listed whether its recipients are known one by one
 * @param attributed whether its conversions are its recipients' orders, as none were recorded
 */
public record PastCampaign(
    String id,
    String name,
    @Nullable String channel,
    @Nullable String subject,
    @Nullable LocalDate sent,
    long recipients,
    long delivered,
    @Nullable Long opens,
    @Nullable Long clicks,
    @Nullable Long conversions,
    @Nullable Long revenue,
    boolean listed,
    boolean attributed) {

  /** A recipient's order counts for a campaign for this long. */
  public static final int ATTRIBUTION_DAYS = 7;

  private static final long WINDOW = ATTRIBUTION_DAYS * 86_400L;
  private static final String COUNTED =
      """
      SELECT m.*, COUNT(x.customer_id) AS touched, SUM(x.opened) AS opened, SUM(x.clicked) AS clicked,
        SUM(x.converted) AS converted, SUM(x.bounced) AS bounced, SUM(x.revenue) AS earned
      FROM past_campaigns m LEFT JOIN campaign_touches x ON x.campaign_id = m.id WHERE""";
  private static final String ATTRIBUTED =
      """
      SELECT COUNT(DISTINCT o.customer_id) FILTER (WHERE o.gross > 0), COALESCE(SUM(o.net), 0)
      FROM campaign_touches x JOIN orders o ON o.customer_id = x.customer_id
      WHERE x.campaign_id = ? AND o.placed_at >= COALESCE(x.sent_at, ?)
        AND o.placed_at < COALESCE(x.sent_at, ?) + ? AND o.placed_at < ?""";

  private record Result(@Nullable Long conversions, @Nullable Long revenue) {}

  /**
   * The campaigns that started in a period. Pleat's own are dated by the clock, so a period that
   * runs to the as-of date also takes those after it.
   */
  public static List<PastCampaign> in(Sql sql, ShopStatus shop, Period period) throws SQLException {
    Clause when = period.covering("COALESCE(m.sent_at, 0)", shop).between("(", ")");
    if (period.to().equals(shop.lastDay())) {
      when = when.then("OR (m.own = 1 AND m.sent_at >= ?)", shop.cutoff());
    }
    return Clause.of(COUNTED)
        .then(when)
        .then("GROUP BY m.id ORDER BY m.id")
        .rows(sql, row -> read(sql, shop, row));
  }

  private static PastCampaign read(Sql sql, ShopStatus shop, ResultSet row) throws SQLException {
    String id = row.getString("id");
    Long sentAt = Columns.optionalLong(row, "sent_at");
    long touched = row.getLong("touched");
    long recipients =
        requireNonNullElse(either(row, "recipients", "touched"), row.getLong("delivered"));
    long bounces = requireNonNullElse(either(row, "bounces", "bounced"), 0L);
    Result result =
        new Result(either(row, "conversions", "converted"), either(row, "revenue", "earned"));
    boolean attributed = false;
    if (result.conversions() == null
        && touched > 0
        && sentAt != null
        && hasOrdersAfter(shop, sentAt)) {
      attributed = true;
      result =
          Clause.of(ATTRIBUTED, id, sentAt, sentAt, WINDOW, shop.cutoff())
              .row(sql, found -> new Result(found.getLong(1), found.getLong(2)));
    }
    return new PastCampaign(
        id,
        requireNonNullElse(row.getString("name"), id),
        row.getString("channel"),
        row.getString("subject"),
        sentAt == null ? null : shop.dayOf(sentAt),
        recipients,
        requireNonNullElse(Columns.optionalLong(row, "delivered"), recipients - bounces),
        either(row, "opens", "opened"),
        either(row, "clicks", "clicked"),
        result.conversions(),
        result.revenue(),
        touched > 0,
        attributed);
  }

  private static boolean hasOrdersAfter(ShopStatus shop, long sentAt) {
    LocalDate first = shop.firstOrder();
    return first != null && sentAt >= shop.startOf(first) && sentAt < shop.endOf(shop.horizon());
  }

  /**
   * The total that the imported file states, or else the sum over recipients. With neither, it is
   * null: not measured.
   */
  private static @Nullable Long either(ResultSet row, String stated, String counted)
      throws SQLException {
    Long total = Columns.optionalLong(row, stated);
    long sum = row.getLong(counted);
    return total != null || sum == 0 ? total : Long.valueOf(sum);
  }
}
