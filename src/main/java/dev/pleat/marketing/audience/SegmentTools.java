package dev.pleat.marketing.audience;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.shop.CompactOutcomes;
import dev.pleat.marketing.shop.DeclaredArgument;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.thread.Page;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tools that try out, save and look into segments. */
public final class SegmentTools {
  private static final String CONDITION =
      "A rule {field, op, value}, or {all|any|none: [conditions]}. segment_fields lists the fields.";
  private static final String SEGMENT = "Such as seg-1";
  private static final int PAGE = 20;

  private final Segments segments;
  private final Profiles profiles;
  private final Vocabulary vocabulary;

  record Nothing() {}

  record Preview(@JsonPropertyDescription(CONDITION) ObjectNode condition) {}

  record Create(String name, @JsonPropertyDescription(CONDITION) ObjectNode condition) {}

  record Update(
      @JsonPropertyDescription(SEGMENT) String segment,
      @Nullable String name,
      @JsonPropertyDescription("Replaces the whole condition") @Nullable ObjectNode condition) {}

  record Sample(@JsonPropertyDescription(SEGMENT) String segment, @Nullable Integer limit) {}

  record Listing(@Nullable Integer offset) {}

  public SegmentTools(Shop shop, Segments segments, Profiles profiles, Predictions predictions) {
    this.segments = segments;
    this.profiles = profiles;
    this.vocabulary = new Vocabulary(shop, segments, predictions);
  }

  public List<Tool> all() {
    return DeclaredArgument.in(
        "condition",
        TypedTool.of(
            "segment_fields",
            "The fields and operators of conditions, and the countries, tags and events in use.",
            Nothing.class,
            Traits.READS,
            (in, call) -> CompactOutcomes.of(vocabulary.describe())),
        TypedTool.of(
            "preview_segment",
            "Counts who matches a condition and who of them can be reached. Saves nothing.",
            Preview.class,
            Traits.READS,
            (in, call) ->
                CompactOutcomes.of(counted(Json.object(), Condition.parse(in.condition())))),
        TypedTool.of(
            "create_segment",
            "Saves a condition as a segment, and gives its pointer and counts.",
            Create.class,
            Traits.WRITES,
            (in, call) ->
                saved(
                    segments.create(
                        in.name(), Condition.parse(in.condition()), call.idempotencyKey()))),
        TypedTool.of(
            "update_segment",
            "Renames a segment or replaces its condition. Campaigns on it then need a new approval.",
            Update.class,
            Traits.WRITES,
            (in, call) -> update(in)),
        TypedTool.of(
            "sample_segment",
            "The members with the highest net spend, with their profiles and recommended products.",
            Sample.class,
            Traits.READS,
            (in, call) -> sample(in)),
        TypedTool.of(
            "list_segments",
            "The saved segments, newest first.",
            Listing.class,
            Traits.READS,
            (in, call) -> list(Math.max(0, requireNonNullElse(in.offset(), 0)))));
  }

  /** The state behind a {@code seg-N} pointer. */
  public Optional<Resources.Resource> resource(String id) {
    return segments
        .find(id)
        .map(
            segment ->
                new Resources.Resource(
                    segment.pointer(), Json.tree(SegmentView.of(segment, segments))));
  }

  private Outcome update(Update in) {
    ObjectNode condition = in.condition();
    if (condition == null && in.name() == null) {
      throw Refusal.invalid("Give a new name, a new condition or both.");
    }
    return saved(
        segments.update(
            in.segment(), in.name(), condition == null ? null : Condition.parse(condition)));
  }

  private Outcome saved(Segment segment) {
    ObjectNode json = counted(named(segment), segment.condition());
    return CompactOutcomes.of(json)
        .pointingTo(segment.pointer())
        .summarised(
            "%s, %s customers".formatted(segment.pointer().reference(), json.path("matched")));
  }

  private static ObjectNode named(Segment segment) {
    return Json.object().put("segment", segment.pointer().reference()).put("name", segment.name());
  }

  private ObjectNode counted(ObjectNode json, Condition condition) {
    AudienceSize size = segments.count(condition);
    json.put("rule", condition.describe())
        .put("matched", size.matched())
        .put("net_spend", size.netSpend());
    json.set("reachable", Json.tree(size.reachable()));
    List<String> warnings = new ArrayList<>(vocabulary.warnings(condition));
    if (size.matched() > 0 && size.reachable().values().stream().allMatch(count -> count == 0)) {
      warnings.add(
          "None of them can be reached. The user must import customers with addresses and consent.");
    }
    return warnings.isEmpty() ? json : json.set("warnings", Json.tree(warnings));
  }

  private Outcome sample(Sample in) {
    Segment segment = segments.get(in.segment());
    int limit = Math.max(1, Math.min(PAGE, requireNonNullElse(in.limit(), 5)));
    ObjectNode json = Json.object().put("segment", segment.pointer().reference());
    json.putArray("customers")
        .addAll(
            profiles.of(segments.best(segment.condition(), 0, limit)).stream()
                .map(SegmentTools::brief)
                .toList());
    return CompactOutcomes.of(json).pointingTo(segment.pointer());
  }

  private static ObjectNode brief(Profile profile) {
    Profile.Prediction prediction = profile.prediction();
    ObjectNode json =
        Json.object()
            .put("customer", profile.customerId() == null ? profile.email() : profile.customerId())
            .put("first_name", profile.firstName())
            .put("country", profile.country())
            .put("net_spend", profile.netSpend())
            .put("days_since_last_purchase", profile.daysSinceLastPurchase())
            .put("value_tier", prediction == null ? null : prediction.valueTier());
    json.set(
        "recommended", Json.tree(profile.recommendations().stream().map(Product::name).toList()));
    return json.set("reachable_by", Json.tree(profile.reachableBy()));
  }

  private Outcome list(int offset) {
    Page<Segment> page = segments.list(offset, PAGE);
    ObjectNode json = Json.object().put("total", page.total());
    json.putArray("segments")
        .addAll(
            page.items().stream()
                .map(each -> named(each).put("rule", each.condition().describe()))
                .toList());
    return CompactOutcomes.of(json);
  }
}
