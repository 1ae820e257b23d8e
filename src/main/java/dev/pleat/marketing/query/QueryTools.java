package dev.pleat.marketing.query;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The tool that runs a model's SQL. */
public record QueryTools(Shop shop, ViewCopy views) {
  /** Long enough to wait for a turn, copy the views and run the query. */
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  /** How the console draws the rows. */
  enum Chart {
    BAR,
    LINE,
    GRID
  }

  record Query(
      String sql,
      @JsonPropertyDescription("bar, line: a label, then numbers. grid: row, column, number")
          @Nullable Chart chart) {}

  public List<Tool> all() {
    String description =
        Bundled.text("prompts/query-shop.txt").strip().formatted(ViewCopy.tables());
    return List.of(
        TypedTool.of(
            "query_shop",
            description,
            Query.class,
            Traits.READS.within(TIMEOUT),
            (in, call) -> answer(in)));
  }

  private Outcome answer(Query query) {
    ArrayNode rows = views.query(query.sql());
    ShopStatus status = shop.status();
    ObjectNode json = Json.object();
    if (status.firstOrder() == null) {
      json.put("note", "There are no orders yet. Ask the user to import them.");
    } else {
      json.put("orders_from", status.firstOrder().toString())
          .put("orders_through", status.horizon().toString());
    }
    if (query.chart() != null && !rows.isEmpty()) {
      if (fits(query.chart(), rows)) {
        json.put("chart", query.chart().name().toLowerCase(Locale.ROOT));
      } else {
        json.put("note", "These columns do not fit that chart, so the user sees a table.");
      }
    }
    // JavaScript reorders an object's keys if they are numbers, so the console needs the order.
    ArrayNode columns = json.putArray("columns");
    rows.path(0).fieldNames().forEachRemaining(columns::add);
    return Outcome.json(json.set("rows", rows));
  }

  private static boolean fits(Chart chart, ArrayNode rows) {
    int labels = chart == Chart.GRID ? 2 : 1;
    int columns = rows.get(0).size();
    return (chart == Chart.GRID ? columns == 3 : columns > labels)
        && rows.valueStream()
            .flatMap(row -> row.valueStream().skip(labels))
            .allMatch(cell -> cell.isNumber() || cell.isNull());
  }
}
