package dev.pleat.marketing.journey;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Refusal;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What happens to the people of a campaign.
 *
 * @param exitOnPurchase whoever buys after entering gets nothing more
 * @param reenterAfter how long after one entry a person may enter again; never, if absent
 * @param holdoutPercent the share that gets nothing, so that lift can be measured
 * @param attributionDays how long after entering a person's orders count
 */
public record Journey(
    Start start,
    List<Step> steps,
    @JsonProperty("exit_on_purchase") boolean exitOnPurchase,
    @JsonProperty("reenter_after") @Nullable Span reenterAfter,
    @JsonProperty("holdout_percent") int holdoutPercent,
    @JsonProperty("attribution_days") int attributionDays) {

  /** How a journey is written, for a model to read. */
  public static final String GRAMMAR = Bundled.text("prompts/journey.txt").strip();

  private static final int MOST_STEPS = 50;
  private static final int USUAL_ATTRIBUTION_DAYS = 7;

  /** Reads a journey as a person or a model wrote it, or refuses with the place of the mistake. */
  public static Journey read(ObjectNode written, ZoneId zone) {
    ObjectNode filled = written.deepCopy();
    filled.putIfAbsent("start", Json.object().put("type", "now"));
    filled.putIfAbsent("steps", Json.array());
    filled.putIfAbsent("attribution_days", filled.numberNode(USUAL_ATTRIBUTION_DAYS));
    if (filled.get("start") instanceof ObjectNode start && start.has("at")) {
      if (start.path("at").asText().endsWith("Z")) {
        throw Refusal.invalid("Write \"at\" as a local time with no Z, and name any \"zone\".");
      }
      start.put("zone", start.path("zone").asText(zone.getId()));
    }
    try {
      Journey journey =
          Json.MAPPER
              .reader()
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
              .treeToValue(filled, Journey.class);
      journey.check();
      return journey;
    } catch (JsonProcessingException e) {
      throw mistake(e);
    }
  }

  private static Refusal mistake(JsonProcessingException e) {
    var place = new StringBuilder("journey");
    if (e instanceof JsonMappingException mapping) {
      for (var step : mapping.getPath()) {
        place.append(
            step.getIndex() >= 0 ? "[" + step.getIndex() + "]" : "." + step.getFieldName());
      }
    }
    if (e.getCause() instanceof Refusal refusal) {
      return Refusal.invalid("At " + place + ": " + refusal.getMessage());
    }
    String fault =
        e instanceof UnrecognizedPropertyException ? "is not a known key" : "is not valid";
    return Refusal.invalid(place + " " + fault + ". A journey is: " + GRAMMAR);
  }

  private void check() {
    if (start == null
        || steps == null
        || steps.stream().anyMatch(Objects::isNull)
        || templates().isEmpty()) {
      throw Refusal.invalid(
          "A journey needs a start and at least one message step. A journey is: " + GRAMMAR);
    }
    if (graph().steps().size() > MOST_STEPS) {
      throw Refusal.invalid("A journey can have at most " + MOST_STEPS + " steps.");
    }
    if (start.isTriggered()
        && graph().all(Step.Test.class).anyMatch(test -> test.percent() < 100)) {
      throw Refusal.invalid(
          "People enter this journey one by one, and must not wait for a test. Give the test \"percent\": 100 and a long duration: those who come later get its winner.");
    }
    if (holdoutPercent < 0 || holdoutPercent > 50) {
      throw Refusal.invalid("holdout_percent must be a whole number from 0 to 50.");
    }
    if (attributionDays < 1 || attributionDays > 90) {
      throw Refusal.invalid("attribution_days must be from 1 to 90.");
    }
  }

  /** Whether an import can change where someone goes next. */
  boolean watchesTheShop() {
    return exitOnPurchase
        || graph().steps().values().stream()
            .anyMatch(step -> step instanceof Step.Wait || step instanceof Step.Split);
  }

  public StepGraph graph() {
    return new StepGraph(steps);
  }

  /** The ids of its templates, in the order of their first use. */
  public List<String> templates() {
    return graph().steps().values().stream()
        .flatMap(step -> step.templates().stream())
        .distinct()
        .toList();
  }
}
