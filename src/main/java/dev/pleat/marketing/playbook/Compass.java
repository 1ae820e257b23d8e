package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** Lists, explains and dismisses opportunities. */
record Compass(PromptView view) {
  private static final List<String> PLACES = List.of("first", "second", "third", "fourth", "fifth");

  Move next() {
    boolean scan =
        view.request().says("\\b(scan|rescan|refresh)\\b") && view.offers("scan_opportunities");
    PlannedCall list = PlannedCall.to(scan ? "scan_opportunities" : "list_opportunities");
    Optional<Move> listing = view.need("I'll look at the opportunities.", list);
    if (listing.isPresent()) {
      return listing.get();
    }
    JsonNode found = view.json(list);
    Optional<String> chosen = view.request().id("opp").or(() -> chosen(view, found));
    if (chosen.isEmpty()) {
      return Move.say(("I found no such opportunity. " + found.path("note").asText()).strip());
    }
    if (view.request().says("\\bdismiss\\b") && view.offers("dismiss_opportunity")) {
      PlannedCall dismiss = PlannedCall.to("dismiss_opportunity").with("opportunity", chosen.get());
      return view.need("", dismiss)
          .orElseGet(
              () -> Move.say("I dismissed resource(" + chosen.get() + "), and it will stay so."));
    }
    PlannedCall read = PlannedCall.read(chosen.get());
    return view.need("", read).orElseGet(() -> Move.say(explain(found, view.json(read))));
  }

  /** The one at the place that the user names, else the best. */
  static Optional<String> chosen(PromptView view, JsonNode listed) {
    int place =
        view.request()
            .first("(?i)\\b(" + String.join("|", PLACES) + ") (?:one|opportunity)")
            .map(word -> PLACES.indexOf(word.toLowerCase(Locale.ROOT)))
            .orElse(0);
    return PromptView.idIn(
        "opp", listed.path("opportunities").path(place).path("opportunity").asText());
  }

  static String headline(PromptView view, JsonNode opportunity) {
    JsonNode impact = opportunity.path("impact");
    return "The opportunity resource(%s), \"%s\", covers %s customers. It could add %s to %s in %s days, beyond the %s that they would spend anyway."
        .formatted(
            opportunity.path("id").asText(),
            opportunity.path("title").asText(),
            PromptView.count(opportunity.path("customers")),
            view.money(impact.path("low")),
            view.money(impact.path("high")),
            impact.path("days").asText(),
            view.money(impact.path("baseline")));
  }

  private String explain(JsonNode listed, JsonNode opportunity) {
    var ranked = new StringJoiner("\n");
    int place = 0;
    for (JsonNode each : listed.path("opportunities")) {
      ranked.add(
          "%d. **%s**, %s: %s customers, %s to %s"
              .formatted(
                  ++place,
                  each.path("title").asText(),
                  each.path("opportunity").asText(),
                  PromptView.count(each.path("customers")),
                  view.money(each.at("/impact/low")),
                  view.money(each.at("/impact/high"))));
    }
    return String.join(
        "\n\n",
        ranked.toString(),
        headline(view, opportunity),
        "**Evidence.** " + Launch.sentences(opportunity.path("evidence")),
        "**Assumptions.** " + Launch.sentences(opportunity.path("assumptions")),
        "**Next.** " + opportunity.path("suggestion").asText(),
        "To act on it, choose \"Build this\", or tell `launchpad`: \"Build a campaign for the opportunity %s\"."
            .formatted(opportunity.path("id").asText()));
  }
}
