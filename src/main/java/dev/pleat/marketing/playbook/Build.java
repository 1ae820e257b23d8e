package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The main job: through the five phases, as far as the request goes. */
record Build(PromptView view) {

  Move next() {
    if (view.section("Shop").contains("No orders yet")) {
      return Move.say(
          "There are no orders yet, so I have nothing to analyse. Import them on the Import page, or with `bin/pleat import orders FILE`, and your customers with `bin/pleat import customers FILE`. Then ask again.");
    }
    if (!view.isUnderWay() && !view.phase().equals("analyse")) {
      return Move.to("analyse");
    }
    return switch (view.phase()) {
      case "analyse" -> analyse();
      case "audience" -> new Audience(view).define();
      case "content" -> new Content(view).write();
      case "journey" -> journey();
      default -> new Launch(view).ask(List.of("analysis", "audience", "content"));
    };
  }

  private Move analyse() {
    Request request = view.request();
    var analysis = new Analysis(view);
    if (request.intent() == Intent.ANALYSE) {
      return analysis.answer();
    }
    if (request.says("\\bopportunity\\b|\\bopp-\\d")) {
      return fromOpportunity();
    }
    return analysis.look().orElseGet(() -> toAudience(analysis.findings(), ""));
  }

  private Move fromOpportunity() {
    PlannedCall list = PlannedCall.to("list_opportunities");
    Optional<String> named = view.request().id("opp");
    Optional<Move> listing =
        named.isPresent() ? Optional.empty() : view.need("I'll look at the opportunities.", list);
    Optional<String> chosen = named.or(() -> Compass.chosen(view, view.json(list)));
    if (listing.isPresent() || chosen.isEmpty()) {
      return listing.orElse(Move.say("There is no such opportunity to build on at the moment."));
    }
    PlannedCall read = PlannedCall.read(chosen.get());
    return view.need("", read)
        .orElseGet(
            () ->
                toAudience(
                    Compass.headline(view, view.json(read)),
                    PromptView.idIn("seg", view.json(read).path("segment").toString()).orElse("")));
  }

  /** Whatever an earlier job noted is dropped, so that none of it is taken for this one's. */
  private static Move toAudience(String findings, String givenSegment) {
    return Move.to(
        "audience",
        findings,
        Map.of(
            "analysis", findings,
            "given_segment", givenSegment,
            "audience", "",
            "content", "",
            "campaign", ""));
  }

  private Move journey() {
    PlannedCall create =
        PlannedCall.to("create_campaign")
            .with("name", Audience.name(view) + (Audience.isGiven(view) ? "" : " win-back"))
            .with("segment", PromptView.idIn("seg", view.note("audience")).orElse(""))
            .with("journey", steps());
    return view.need("Now the journey.", PlannedCall.to("list_campaigns"))
        .or(() -> view.need("", create))
        .orElseGet(
            () -> new Launch(view).preflight(PromptView.idIn("cmp", view.text(create)).orElse("")));
  }

  private ObjectNode steps() {
    Request request = view.request();
    List<List<String>> messages = request.messages();
    ObjectNode journey = Json.object();
    ArrayNode steps = journey.putArray("steps").add(message(messages.get(0)));
    if (messages.size() > 1) {
      ObjectNode wait = steps.addObject().put("type", "wait").put("until", "purchase");
      wait.put("timeout", request.waitFor().orElse("3d"));
      wait.putArray("no").add(message(messages.get(1)));
    }
    request.holdout().ifPresent(percent -> journey.put("holdout_percent", percent));
    return journey;
  }

  private ObjectNode message(List<String> channels) {
    List<String> templates =
        channels.stream().map(channel -> Content.noted(view, channel).orElse("")).toList();
    return Json.object().put("type", "message").set("templates", Json.tree(templates));
  }
}
