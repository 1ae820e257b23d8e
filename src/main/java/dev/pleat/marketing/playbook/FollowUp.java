package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** One-call requests about a campaign: its results, a pause, a test. */
record FollowUp(PromptView view) {

  Move next() {
    if (view.request().intent() == Intent.TEST) {
      return view.offers("send_test") ? test() : Move.to("content");
    }
    if (!view.offers("control_campaign")) {
      return Move.to("journey");
    }
    PlannedCall list = PlannedCall.to("list_campaigns");
    Optional<String> known = Revision.campaign(view);
    Optional<Move> listing = known.isPresent() ? Optional.empty() : view.need("", list);
    Optional<String> campaign = known.or(() -> PromptView.idIn("cmp", view.text(list)));
    if (listing.isPresent() || campaign.isEmpty()) {
      return listing.orElse(Move.say("No campaign has been made in Pleat yet."));
    }
    return view.request().intent() == Intent.CONTROL
        ? control(campaign.get())
        : results(campaign.get());
  }

  private Move test() {
    Optional<String> to = view.request().first("([\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+)");
    Optional<String> template = view.meant("tpl", "content");
    if (to.isEmpty() || template.isEmpty()) {
      return Move.say(
          "A test needs a template and an address: \"send a test of tpl-1 to me@example.com\".");
    }
    PlannedCall send =
        PlannedCall.to("send_test").with("template", template.get()).with("to", to.get());
    return view.need("", send)
        .orElseGet(
            () ->
                Move.say(
                    view.json(send).path("status").asText().equals("sent")
                        ? "I sent a test to " + to.get() + "."
                        : "The test is in the outbox. " + view.json(send).path("detail").asText()));
  }

  /** "Stop" is taken for the one that can be undone. */
  private Move control(String campaign) {
    String action = view.request().first("(?i)\\b(pause|resume|cancel)\\b").orElse("pause");
    PlannedCall control =
        PlannedCall.to("control_campaign")
            .with("campaign", campaign)
            .with("action", action.toLowerCase(Locale.ROOT));
    return view.need("", control).orElseGet(() -> Move.say(view.text(control)));
  }

  private Move results(String campaign) {
    PlannedCall read = PlannedCall.to("campaign_results").with("campaign", campaign);
    return view.need("", read).orElseGet(() -> Move.say(report(campaign, view.json(read))));
  }

  private String report(String campaign, JsonNode results) {
    var report = new StringJoiner("\n\n");
    report.add(
        "resource(%s) is %s. %s"
            .formatted(campaign, results.path("state").asText(), messages(results)));
    if (results.path("people").has("awaiting_orders")) {
      report.add(
          PromptView.count(results.at("/people/awaiting_orders"))
              + " people are waiting until later orders are imported.");
    }
    JsonNode revenue = results.path("revenue");
    if (revenue.has("treated")) {
      report.add(
          group("In the campaign", revenue.path("treated")) + " " + revenue.path("note").asText());
    }
    JsonNode lift = revenue.path("lift");
    if (lift.has("verdict")) {
      String interval =
          lift.has("low")
              ? " (95%% interval %s to %s)"
                  .formatted(view.money(lift.path("low")), view.money(lift.path("high")))
              : "";
      report.add(
          "%s The lift is %s a head%s: **%s**."
              .formatted(
                  group("In the holdout", lift.path("holdout")),
                  view.money(lift.path("perPerson")),
                  interval,
                  lift.path("verdict").asText()));
    }
    return report.toString();
  }

  private String group(String where, JsonNode group) {
    return "%s, %s of %s people bought, for %s."
        .formatted(
            where,
            PromptView.count(group.path("buyers")),
            PromptView.count(group.path("people")),
            view.money(group.path("spend")));
  }

  /** What became of each step's messages so far. */
  static String messages(JsonNode results) {
    var all = new StringJoiner(" ").setEmptyValue("No message is due yet.");
    for (JsonNode step : results.path("messages")) {
      var counts =
          new StringJoiner(", ", "So far, by " + step.path("channel").asText() + ": ", ".");
      for (var status : step.path("statuses").properties()) {
        String words =
            status.getKey().equals("outbox")
                ? "in the local outbox (no provider is set, so none left this machine)"
                : status.getKey();
        counts.add(PromptView.count(status.getValue()) + " " + words);
      }
      Stream.of("opened", "clicked", "unsubscribed")
          .filter(response -> step.path(response).asLong() > 0)
          .forEach(response -> counts.add(PromptView.count(step.path(response)) + " " + response));
      all.add(counts.toString());
    }
    return all.toString();
  }
}
