package dev.pleat.marketing.imports;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A server's answers about imports, as lines for the terminal. */
final class ReportText {
  private static final List<Map.Entry<String, String>> COUNTS =
      List.of(
          Map.entry("newOrders", "new orders"),
          Map.entry("replacedOrders", "replaced orders"),
          Map.entry("removedOrders", "removed orders"),
          Map.entry("ordersNotSold", "unpaid or refunded orders"),
          Map.entry("ordersOfNobody", "orders that belong to nobody"),
          Map.entry("newCustomers", "new customers"),
          Map.entry("updatedCustomers", "updated customers"),
          Map.entry("removedCustomers", "merged or removed customers"),
          Map.entry("optOuts", "opt-outs"),
          Map.entry("newCampaigns", "new campaigns"),
          Map.entry("updatedCampaigns", "updated campaigns"),
          Map.entry("newEvents", "new events"),
          Map.entry("newProducts", "new products"),
          Map.entry("updatedProducts", "updated products"));

  private ReportText() {}

  static List<String> of(JsonNode report, boolean dryRun) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            dryRun
                ? "Would import %,d and skip %,d. Nothing was changed."
                : "Imported %,d; skipped %,d.",
            report.path("imported").asLong(),
            report.path("skipped").asLong()));
    changes(report).forEach(change -> lines.add("  " + change));
    for (JsonNode problem : report.path("problems")) {
      String file = problem.has("file") ? problem.path("file").asText() + ": " : "";
      String line = problem.has("line") ? "Line " + problem.path("line").asText() + ": " : "";
      lines.add("  " + file + line + problem.path("message").asText());
    }
    return lines;
  }

  static String inHistory(JsonNode entry) {
    return "%s  %s  %s  %s  %s\n  %s"
        .formatted(
            entry.path("number").asText(),
            entry.path("at").asText(),
            entry.path("state").asText(),
            entry.path("kind").asText(),
            entry.path("name").asText(),
            entry.path("failure").asText(String.join("; ", changes(entry.path("report")))));
  }

  private static List<String> changes(JsonNode report) {
    JsonNode changes = report.path("changes");
    List<String> lines = new ArrayList<>();
    for (var count : COUNTS) {
      long number = changes.path(count.getKey()).asLong();
      if (number != 0) {
        lines.add(String.format(Locale.ROOT, "%s: %,d", count.getValue(), number));
      }
    }
    if (changes.path("sales").decimalValue().signum() != 0) {
      lines.add(
          String.format(Locale.ROOT, "net sales: %+,.2f", changes.path("sales").decimalValue()));
    }
    return lines;
  }
}
