package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The main job: through the five phases, as far as the request goes. */
final class Build {
  private final Scene scene;

  Build(Scene scene) {
    this.scene = scene;
  }

  Move next() {
    if (scene.section("Shop").contains("No orders yet")) {
      return Move.say(
          "There are no orders yet, so I have nothing to analyse. Import them on the Import page, or with `bin/pleat import orders FILE`, and your customers with `bin/pleat import customers FILE`. Then ask again.");
    }
    if (!scene.isUnderWay() && !scene.phase().equals("analyse")) {
      return Move.to("analyse");
    }
    return switch (scene.phase()) {
      case "analyse" -> analyse();
      case "audience" -> new Audience(scene).define();
      case "content" -> new Content(scene).write();
      case "journey" -> journey();
      default -> new Launch(scene).ask(List.of("analysis", "audience", "content"));
    };
  }

  private Move analyse() {
    Request request = scene.request();
    var analysis = new Analysis(scene);
    if (request.intent() == Intent.ANALYSE) {
      return analysis.answer();
    }
    if (request.says("\\bopportunity\\b|\\bopp-\\d")) {
      return fromOpportunity();
    }
    return analysis.look().orElseGet(() -> toAudience(analysis.findings(), ""));
  }

  private Move fromOpportunity() {
    Call list = Call.to("list_opportunities");
    Optional<String> named = scene.request().id("opp");
    Optional<Move> listing =
        named.isPresent() ? Optional.empty() : scene.need("I'll look at the opportunities.", list);
    Optional<String> chosen = named.or(() -> Compass.chosen(scene, scene.json(list)));
    if (listing.isPresent() || chosen.isEmpty()) {
      return listing.orElse(Move.say("There is no such opportunity to build on at the moment."));
    }
    Call read = Call.read(chosen.get());
    return scene
        .need("", read)
        .orElseGet(
            () ->
                toAudience(
                    Compass.headline(scene, scene.json(read)),
                    Scene.idIn("seg", scene.json(read).path("segment").toString()).orElse("")));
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
    Call create =
        Call.to("create_campaign")
            .with("name", Audience.name(scene) + (Audience.isGiven(scene) ? "" : " win-back"))
            .with("segment", Scene.idIn("seg", scene.note("audience")).orElse(""))
            .with("journey", steps());
    return scene
        .need("Now the journey.", Call.to("list_campaigns"))
        .or(() -> scene.need("", create))
        .orElseGet(
            () -> new Launch(scene).preflight(Scene.idIn("cmp", scene.text(create)).orElse("")));
  }

  private ObjectNode steps() {
    Request request = scene.request();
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
        channels.stream().map(channel -> Content.noted(scene, channel).orElse("")).toList();
    return Json.object().put("type", "message").set("templates", Json.tree(templates));
  }
}
