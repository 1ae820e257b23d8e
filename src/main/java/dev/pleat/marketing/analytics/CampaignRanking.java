package dev.pleat.marketing.analytics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Ranks the campaigns of a period, on rates recomputed from their counts. */
final class CampaignRanking {
  private static final int MOST_SHOWN = 12;

  /** What to rank by. */
  enum Measure {
    CONVERSION_RATE,
    REVENUE,
    CLICK_RATE,
    OPEN_RATE;

    double of(PastCampaign campaign) {
      Long value =
          switch (this) {
            case CONVERSION_RATE -> campaign.conversions();
            case REVENUE -> campaign.revenue();
            case CLICK_RATE -> campaign.clicks();
            case OPEN_RATE -> campaign.opens();
          };
      if (value == null) {
        return Double.NEGATIVE_INFINITY;
      }
      return this == REVENUE ? (double) value : (double) value / Math.max(1, campaign.delivered());
    }
  }

  private CampaignRanking() {}

  static ObjectNode of(Sql sql, ShopStatus shop, Period period, Measure measure)
      throws SQLException {
    List<PastCampaign> all = PastCampaign.in(sql, shop, period);
    List<PastCampaign> shown =
        all.stream()
            .sorted(
                Comparator.comparingDouble(measure::of)
                    .thenComparingDouble(Measure.CLICK_RATE::of)
                    .reversed())
            .limit(MOST_SHOWN)
            .toList();
    ObjectNode json = Json.object().put("period", period.label()).put("total", all.size());
    json.putArray("campaigns").addAll(shown.stream().map(CampaignRanking::describe).toList());
    if (all.isEmpty()) {
      return json.put("note", whyNone(sql, shop));
    }
    StringJoiner note = new StringJoiner(" ").add("Rates are percentages of those delivered to.");
    if (all.size() > shown.size()) {
      note.add("Only the best " + MOST_SHOWN + " are shown: narrow the period for the rest.");
    }
    if (shown.stream().anyMatch(PastCampaign::attributed)) {
      note.add(
          "Where none were recorded, conversions are recipients who bought within %d days, with orders only through %s."
              .formatted(PastCampaign.ATTRIBUTION_DAYS, shop.horizon()));
    }
    return json.put("note", note.toString());
  }

  private static ObjectNode describe(PastCampaign campaign) {
    Long revenue = campaign.revenue();
    return Json.object()
        .put("name", campaign.name())
        .put("channel", campaign.channel())
        .put("sent", Objects.toString(campaign.sent(), "unknown"))
        .put("subject", campaign.subject())
        .put("recipients", campaign.recipients())
        .put("open_rate", Percent.of(campaign.opens(), campaign.delivered()))
        .put("click_rate", Percent.of(campaign.clicks(), campaign.delivered()))
        .put("conversions", campaign.conversions())
        .put("conversion_rate", Percent.of(campaign.conversions(), campaign.delivered()))
        .put("revenue", revenue == null ? null : Money.rounded(revenue));
  }

  private static String whyNone(Sql sql, ShopStatus shop) throws SQLException {
    return Clause.of("SELECT COUNT(sent_at), MIN(sent_at), MAX(sent_at) FROM past_campaigns")
        .row(
            sql,
            row ->
                row.getLong(1) == 0
                    ? "There is no campaign history. Tell the user so, and analyse orders instead."
                    : "No campaign started in this period. The history runs from %s to %s."
                        .formatted(shop.dayOf(row.getLong(2)), shop.dayOf(row.getLong(3))));
  }
}
