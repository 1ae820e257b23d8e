package dev.pleat.marketing.playbook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Writes the weekly digest: the week's sales, and the best opportunities. */
record WeeklyDigest(PromptView view) {
  Move next() {
    PlannedCall sales = PlannedCall.to("sales_summary").with("period", "last 7 days");
    PlannedCall list = PlannedCall.to("list_opportunities").with("limit", 3);
    return view.want("", List.of(sales, list))
        .orElseGet(
            () ->
                Move.say(
                    (view.failed(sales) ? view.text(sales) : sales(view.json(sales)))
                        + "\n\n"
                        + opportunities(view.json(list))));
  }

  private String sales(JsonNode week) {
    String text =
        "%s Net sales from %s to %s were %s, from %s purchases."
            .formatted(
                week.path("note").asText(),
                week.path("from").asText(),
                week.path("to").asText(),
                view.money(week.path("net_sales")),
                PromptView.count(week.path("purchases")));
    if (week.has("change_percent")) {
      text +=
          " That is a change of %s%% from %s in the days before."
              .formatted(
                  week.path("change_percent").asText(), view.money(week.at("/previous/net_sales")));
    }
    if (week.has("sales_with_no_customer")) {
      text +=
          " Orders with no customer came to %s."
              .formatted(view.money(week.path("sales_with_no_customer")));
    }
    return text.strip();
  }

  private String opportunities(JsonNode listed) {
    String lines =
        listed
            .path("opportunities")
            .valueStream()
            .map(
                each ->
                    "- %s: %s customers, and perhaps %s to %s of extra sales."
                        .formatted(
                            each.path("title").asText(),
                            PromptView.count(each.path("customers")),
                            view.money(each.at("/impact/low")),
                            view.money(each.at("/impact/high"))))
            .collect(joining("\n"));
    return lines.isEmpty() ? "No opportunity stands out." : "The best opportunities:\n\n" + lines;
  }
}
