package dev.pleat.marketing.analytics;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.analytics.CampaignRanking.Measure;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Columns;
import dev.pleat.marketing.shop.CompactOutcomes;
import dev.pleat.marketing.shop.Money;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tools that look at sales, customers and past campaigns. None changes anything. */
public record AnalyticsTools(Shop shop, Segments segments, Predictions predictions) {
  private static final String SEGMENT = "Only this segment's customers, such as seg-1";
  private static final int MOST_ROWS = 50;

  record Summary(
      @JsonPropertyDescription(Period.FORMS) String period,
      @JsonPropertyDescription(SEGMENT) @Nullable String segment) {}

  record Ranking(@JsonPropertyDescription(Period.FORMS) String period, @Nullable Measure by) {}

  record Top(
      @JsonPropertyDescription("Such as Q4 or 2011-11; default all") @Nullable String period,
      @JsonPropertyDescription(SEGMENT) @Nullable String segment,
      @Nullable Integer limit) {

    int rows() {
      return Math.max(1, Math.min(MOST_ROWS, requireNonNullElse(limit, 10)));
    }
  }

  record Tiers(@JsonPropertyDescription(SEGMENT) @Nullable String segment) {}

  @FunctionalInterface
  private interface Question {
    ObjectNode ask(Sales sales) throws SQLException;
  }

  public List<Tool> all() {
    return List.of(
        tool(
            "sales_summary",
            "Net sales, purchases and buyers in a period, by month and against earlier periods.",
            Summary.class,
            in -> sales(in.period(), in.segment(), Sales::summary)),
        tool(
            "rank_campaigns",
            "Ranks the campaigns that started in a period, by default on conversion rate.",
            Ranking.class,
            this::rank),
        tool(
            "top_customers",
            "The customers with the highest net spend, after refunds and cancellations.",
            Top.class,
            in -> sales(in.period(), in.segment(), sales -> sales.topCustomers(in.rows()))),
        tool(
            "top_products",
            "The best-selling products, without postage and fees.",
            Top.class,
            this::topProducts),
        tool(
            "sales_by_country",
            "Net sales by the customer's country.",
            Top.class,
            in -> sales(in.period(), in.segment(), sales -> sales.byCountry(in.rows()))),
        tool(
            "value_tiers",
            "Buyers by RFM tier, with net spend so far and predicted spend in the next year.",
            Tiers.class,
            this::tiers));
  }

  private static <A extends Record> Tool tool(
      String name, String description, Class<A> arguments, Function<A, ObjectNode> answer) {
    return TypedTool.of(
        name,
        description,
        arguments,
        Traits.READS,
        (in, call) -> CompactOutcomes.of(answer.apply(in)));
  }

  private ObjectNode sales(
      @Nullable String periodText, @Nullable String segment, Question question) {
    ShopStatus status = shop.status();
    Period period = Period.parse(periodText, status);
    LocalDate first = status.firstOrder();
    if (first == null) {
      throw Refusal.conflict("There are no orders yet. Ask the user to import them.");
    }
    if (period.to().isBefore(first) || period.from().isAfter(status.horizon())) {
      throw Refusal.invalid(
          "There are no orders in %s. Choose a period between %s and %s."
              .formatted(period.label(), first, status.horizon()));
    }
    shop.refreshTotals();
    Clause audience = among("o.customer_id", segment);
    return shop.read(sql -> question.ask(new Sales(sql, status, period, audience)));
  }

  private ObjectNode topProducts(Top in) {
    new Products(shop).refresh();
    return sales(in.period(), in.segment(), sales -> sales.topProducts(in.rows()));
  }

  private ObjectNode rank(Ranking in) {
    ShopStatus status = shop.status();
    Period period = Period.parse(in.period(), status);
    Measure measure = requireNonNullElse(in.by(), Measure.CONVERSION_RATE);
    return shop.read(sql -> CampaignRanking.of(sql, status, period, measure));
  }

  private ObjectNode tiers(Tiers in) {
    String caveat = predictions.models().caveat();
    Clause query =
        among("scored.customer_id", in.segment())
            .between(
                """
                SELECT scored.tier, COUNT(*), SUM(known.net), SUM(SUM(known.net)) OVER (),
                  SUM(scored.predicted_value) AS predicted
                FROM predictions scored JOIN customer_totals known ON known.customer_id = scored.customer_id
                WHERE\s""",
                " GROUP BY scored.tier ORDER BY 3 DESC");
    List<ObjectNode> tiers = shop.read(sql -> query.rows(sql, AnalyticsTools::tier));
    ObjectNode json = Json.object();
    json.putArray("tiers").addAll(tiers);
    return json.put("note", caveat);
  }

  private static ObjectNode tier(ResultSet row) throws SQLException {
    Long predicted = Columns.optionalLong(row, "predicted");
    return Json.object()
        .put("tier", row.getString(1))
        .put("customers", row.getLong(2))
        .put("net_spend", Money.rounded(row.getLong(3)))
        .put("share_percent", Percent.of(row.getLong(3), row.getLong(4)))
        .put("predicted_value", predicted == null ? null : Money.rounded(predicted));
  }

  private Clause among(String column, @Nullable String segment) {
    if (segment == null || segment.isBlank()) {
      return Clause.of("TRUE");
    }
    return segments
        .select("c.id", segments.get(segment).condition())
        .between(column + " IN (", ")");
  }
}
