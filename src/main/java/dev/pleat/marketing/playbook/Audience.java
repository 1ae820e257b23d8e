package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The audience phase: from the user's thresholds, or a segment that was given, to a pointer. */
final class Audience {
  static final String QUESTION = "Before I build the audience: ";

  private static final Call FIELDS = Call.to("segment_fields");

  private final Scene scene;
  private final Criteria criteria;

  Audience(Scene scene) {
    this.scene = scene;
    this.criteria = new Criteria(scene.request(), scene.section("Pinned constraints"));
  }

  static boolean isGiven(Scene scene) {
    return scene.meant("seg", "given_segment").isPresent();
  }

  static String name(Scene scene) {
    return Scene.firstMatch("^(.*?), resource\\(", scene.note("audience")).orElse("Campaign");
  }

  Move define() {
    return scene
        .need("Next, the audience.", FIELDS, Call.to("list_segments"))
        .or(this::unknownExclusion)
        .orElseGet(
            () -> scene.meant("seg", "given_segment").map(this::given).orElseGet(this::lapsedVips));
  }

  /** Adds the user's new rules to the thread's segment, in place of any on the same field. */
  Move narrow(String segment) {
    Call read = Call.read(segment);
    return scene
        .need("", FIELDS, read)
        .or(this::unknownExclusion)
        .orElseGet(
            () -> {
              List<JsonNode> thresholds = new ArrayList<>();
              criteria.spend().ifPresent(thresholds::add);
              criteria.lapse().ifPresent(thresholds::add);
              JsonNode old = scene.json(read).path("condition");
              List<JsonNode> rules = new ArrayList<>();
              (old.has("all") ? old.path("all").valueStream() : Stream.of(old))
                  .filter(rule -> thresholds.stream().noneMatch(it -> sameField(it, rule)))
                  .forEach(rules::add);
              rules.addAll(thresholds);
              rules.addAll(places());
              Call update =
                  Call.to("update_segment").with("segment", segment).with("condition", all(rules));
              return scene
                  .need("", update)
                  .orElseGet(
                      () -> new Revision(scene).changed("audience", describe(segment, update)));
            });
  }

  private Move given(String segment) {
    Call read = Call.read(segment);
    Optional<Move> reading = scene.need("", read);
    if (reading.isPresent() || places().isEmpty()) {
      return reading.orElseGet(() -> onwards(segment, read));
    }
    List<JsonNode> rules = new ArrayList<>(List.of(Criteria.rule("segment", "=", segment)));
    rules.addAll(places());
    return save(scene.json(read).path("name").asText(), rules);
  }

  private Move lapsedVips() {
    boolean fromData = scene.request().says("most valuable segment|you (choose|decide)");
    if (!fromData && (criteria.spend().isEmpty() || criteria.lapse().isEmpty())) {
      List<String> questions = new ArrayList<>();
      if (criteria.spend().isEmpty()) {
        questions.add("what net spend makes someone a VIP");
      }
      if (criteria.lapse().isEmpty()) {
        questions.add("after how many days without a purchase have they lapsed");
      }
      return Move.say(QUESTION + String.join(", and ", questions) + "?");
    }
    // Scores are fifths of the shop's own buyers: the top two by spend, the bottom two by recency.
    List<JsonNode> rules = new ArrayList<>();
    rules.add(criteria.spend().orElse(Criteria.rule("monetary_score", ">=", 4)));
    rules.add(criteria.lapse().orElse(Criteria.rule("recency_score", "<=", 2)));
    rules.addAll(places());
    Call vips = Call.to("preview_segment").with("condition", rules.get(0));
    Call lapsed = Call.to("preview_segment").with("condition", all(rules));
    return scene
        .need("", vips, lapsed)
        .orElseGet(
            () ->
                scene.json(lapsed).path("matched").asLong() > 0
                    ? save("Lapsed VIPs", rules)
                    : Move.say(
                        "Nobody matches: %s. There are %s VIPs in all. Ask again with other thresholds."
                            .formatted(
                                scene.json(lapsed).path("rule").asText(),
                                Scene.count(scene.json(vips).path("matched")))));
  }

  private Move save(String name, List<JsonNode> rules) {
    Call create = Call.to("create_segment").with("name", name).with("condition", all(rules));
    return scene
        .need("", create)
        .orElseGet(() -> onwards(Scene.idIn("seg", scene.text(create)).orElse(""), create));
  }

  private Move onwards(String segment, Call counted) {
    Call sample = Call.to("sample_segment").with("segment", segment);
    String audience = describe(segment, counted);
    if (scene.request().intent() == Intent.SEGMENT) {
      return Move.say(scene.note("analysis") + "\n\n" + audience);
    }
    return scene
        .need("", sample)
        .orElseGet(
            () -> {
              String example = scene.json(sample).at("/customers/1/customer").asText();
              return Move.to(
                  "content", audience, Map.of("audience", audience, "example_customer", example));
            });
  }

  private String describe(String segment, Call counted) {
    JsonNode size = scene.json(counted);
    return "%s, resource(%s): %s customers with %s of net spend, of whom %s can be reached by email. The rule: %s."
        .formatted(
            size.path("name").asText(),
            segment,
            Scene.count(size.path("matched")),
            scene.money(size.has("net_spend") ? size.path("net_spend") : size.path("netSpend")),
            Scene.count(size.at("/reachable/email")),
            size.path("rule").asText());
  }

  /** To send to people whom the user ruled out would be worse than to stop. */
  private Optional<Move> unknownExclusion() {
    return scene.request().says("\\b(leav(e|ing) out|exclud(e|ing))\\b") && places().isEmpty()
        ? Optional.of(
            Move.stuck(
                "I am a scripted stand-in, not a language model, and can leave out only countries. Ask again, naming them."))
        : Optional.empty();
  }

  private List<ObjectNode> places() {
    return criteria.places(
        scene
            .json(FIELDS)
            .path("countries")
            .valueStream()
            .map(JsonNode::asText)
            .filter(name -> !name.isEmpty())
            .toList());
  }

  private static boolean sameField(JsonNode one, JsonNode other) {
    return one.path("field").equals(other.path("field"));
  }

  private static ObjectNode all(List<JsonNode> rules) {
    return Json.object().set("all", Json.tree(rules.stream().distinct().toList()));
  }
}
