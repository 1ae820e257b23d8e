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

  private static final PlannedCall FIELDS = PlannedCall.to("segment_fields");

  private final PromptView view;
  private final Criteria criteria;

  Audience(PromptView view) {
    this.view = view;
    this.criteria = new Criteria(view.request(), view.section("Pinned constraints"));
  }

  static boolean isGiven(PromptView view) {
    return view.meant("seg", "given_segment").isPresent();
  }

  static String name(PromptView view) {
    return PromptView.firstMatch("^(.*?), resource\\(", view.note("audience")).orElse("Campaign");
  }

  Move define() {
    return view.need("Next, the audience.", FIELDS, PlannedCall.to("list_segments"))
        .or(this::unknownExclusion)
        .orElseGet(
            () -> view.meant("seg", "given_segment").map(this::given).orElseGet(this::lapsedVips));
  }

  /** Adds the user's new rules to the thread's segment, in place of any on the same field. */
  Move narrow(String segment) {
    PlannedCall read = PlannedCall.read(segment);
    return view.need("", FIELDS, read)
        .or(this::unknownExclusion)
        .orElseGet(
            () -> {
              List<JsonNode> thresholds = new ArrayList<>();
              criteria.spend().ifPresent(thresholds::add);
              criteria.lapse().ifPresent(thresholds::add);
              JsonNode old = view.json(read).path("condition");
              List<JsonNode> rules = new ArrayList<>();
              (old.has("all") ? old.path("all").valueStream() : Stream.of(old))
                  .filter(rule -> thresholds.stream().noneMatch(it -> sameField(it, rule)))
                  .forEach(rules::add);
              rules.addAll(thresholds);
              rules.addAll(places());
              PlannedCall update =
                  PlannedCall.to("update_segment")
                      .with("segment", segment)
                      .with("condition", all(rules));
              return view.need("", update)
                  .orElseGet(
                      () -> new Revision(view).changed("audience", describe(segment, update)));
            });
  }

  private Move given(String segment) {
    PlannedCall read = PlannedCall.read(segment);
    Optional<Move> reading = view.need("", read);
    if (reading.isPresent() || places().isEmpty()) {
      return reading.orElseGet(() -> onwards(segment, read));
    }
    List<JsonNode> rules = new ArrayList<>(List.of(Criteria.rule("segment", "=", segment)));
    rules.addAll(places());
    return save(view.json(read).path("name").asText(), rules);
  }

  private Move lapsedVips() {
    boolean fromData = view.request().says("most valuable segment|you (choose|decide)");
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
    PlannedCall vips = PlannedCall.to("preview_segment").with("condition", rules.get(0));
    PlannedCall lapsed = PlannedCall.to("preview_segment").with("condition", all(rules));
    return view.need("", vips, lapsed)
        .orElseGet(
            () ->
                view.json(lapsed).path("matched").asLong() > 0
                    ? save("Lapsed VIPs", rules)
                    : Move.say(
                        "Nobody matches: %s. There are %s VIPs in all. Ask again with other thresholds."
                            .formatted(
                                view.json(lapsed).path("rule").asText(),
                                PromptView.count(view.json(vips).path("matched")))));
  }

  private Move save(String name, List<JsonNode> rules) {
    PlannedCall create =
        PlannedCall.to("create_segment").with("name", name).with("condition", all(rules));
    return view.need("", create)
        .orElseGet(() -> onwards(PromptView.idIn("seg", view.text(create)).orElse(""), create));
  }

  private Move onwards(String segment, PlannedCall counted) {
    PlannedCall sample = PlannedCall.to("sample_segment").with("segment", segment);
    String audience = describe(segment, counted);
    if (view.request().intent() == Intent.SEGMENT) {
      return Move.say(view.note("analysis") + "\n\n" + audience);
    }
    return view.need("", sample)
        .orElseGet(
            () -> {
              String example = view.json(sample).at("/customers/1/customer").asText();
              return Move.to(
                  "content", audience, Map.of("audience", audience, "example_customer", example));
            });
  }

  private String describe(String segment, PlannedCall counted) {
    JsonNode size = view.json(counted);
    return "%s, resource(%s): %s customers with %s of net spend, of whom %s can be reached by email. The rule: %s."
        .formatted(
            size.path("name").asText(),
            segment,
            PromptView.count(size.path("matched")),
            view.money(size.has("net_spend") ? size.path("net_spend") : size.path("netSpend")),
            PromptView.count(size.at("/reachable/email")),
            size.path("rule").asText());
  }

  /** To send to people whom the user ruled out would be worse than to stop. */
  private Optional<Move> unknownExclusion() {
    return view.request().says("\\b(leav(e|ing) out|exclud(e|ing))\\b") && places().isEmpty()
        ? Optional.of(
            Move.stuck(
                "I am a scripted stand-in, not a language model, and can leave out only countries. Ask again, naming them."))
        : Optional.empty();
  }

  private List<ObjectNode> places() {
    return criteria.places(
        view.json(FIELDS)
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
