package dev.pleat.marketing.playbook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks at a period's sales, campaigns and customers, and puts the figures into words. */
final class Analysis {
  private static final int RANKED = 3;

  private final PromptView view;
  private final PlannedCall sales;
  private final PlannedCall campaigns;
  private final PlannedCall products;
  private final PlannedCall countries;
  private final PlannedCall customers = PlannedCall.to("top_customers");
  private final PlannedCall tiers = PlannedCall.to("value_tiers");

  Analysis(PromptView view) {
    this.view = view;
    String period = view.request().period();
    this.sales = PlannedCall.to("sales_summary").with("period", period);
    this.campaigns = PlannedCall.to("rank_campaigns").with("period", period);
    this.products = PlannedCall.to("top_products").with("period", period);
    this.countries = PlannedCall.to("sales_by_country").with("period", period);
  }

  Optional<Move> look() {
    return view.want("I'll start with the figures.", offered(sales, campaigns, products, countries))
        .or(() -> view.want("", offered(customers, tiers)));
  }

  Move answer() {
    return look().orElseGet(() -> Move.say(findings()));
  }

  String findings() {
    List<String> sentences = new ArrayList<>();
    JsonNode summary = view.json(sales);
    if (view.failed(sales)) {
      sentences.add(view.text(sales));
    } else if (summary.has("net_sales")) {
      sentences.add(
          "From %s to %s, net sales were %s, from %s purchases by %s customers."
              .formatted(
                  summary.path("from").asText(),
                  summary.path("to").asText(),
                  view.money(summary.path("net_sales")),
                  PromptView.count(summary.path("purchases")),
                  PromptView.count(summary.path("buyers"))));
    }
    if (view.json(campaigns).has("campaigns")) {
      sentences.add(ranking(view.json(campaigns)));
    }
    best(products, "products", "name", "net_sales", "The best seller was %s (%s).", sentences);
    best(countries, "countries", "country", "net_sales", "%s spent most (%s).", sentences);
    best(
        customers,
        "customers",
        "customer",
        "net_spend",
        "The top customer is %s (%s net).",
        sentences);
    best(tiers, "tiers", "tier", "net_spend", "The most valuable tier is %s (%s net).", sentences);
    return sentences.isEmpty() ? "I found no figures for that." : String.join(" ", sentences);
  }

  private static String ranking(JsonNode ranked) {
    if (ranked.path("campaigns").isEmpty()) {
      return ranked.path("note").asText().contains("no campaign history")
          ? "There is no campaign history, so I analysed orders instead."
          : ranked.path("note").asText();
    }
    return ranked
        .path("campaigns")
        .valueStream()
        .limit(RANKED)
        .map(
            each ->
                each.path("name").asText()
                    + (each.has("conversion_rate")
                        ? " (" + each.path("conversion_rate").asText() + "% converted)"
                        : ""))
        .collect(joining(", ", "Of " + ranked.path("total") + " campaigns, the best were ", "."));
  }

  private void best(
      PlannedCall call,
      String list,
      String name,
      String amount,
      String sentence,
      List<String> sentences) {
    JsonNode first = view.json(call).path(list).path(0);
    if (first.has(name)) {
      sentences.add(sentence.formatted(first.path(name).asText(), view.money(first.path(amount))));
    }
  }

  private List<PlannedCall> offered(PlannedCall... calls) {
    return Stream.of(calls).filter(call -> view.offers(call.tool())).toList();
  }
}
