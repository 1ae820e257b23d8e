package dev.pleat.agent.loop;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaException;
import dev.pleat.context.Tokens;
import dev.pleat.json.Json;
import dev.pleat.text.Bundled;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.ThreadState;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Holds a turn's answer to a JSON Schema, and has the model correct one that fails. */
final class OutputCheck {
  private static final int MOST_CORRECTIONS = 2;
  private static final String INSTRUCTIONS = Bundled.text("prompts/output.md").strip();
  private static final Pattern FENCED = Pattern.compile("(?s)```(?:json)?(.*)```");

  private final JsonNode definition;
  private final JsonSchema schema;

  /** Throws an {@link IllegalArgumentException} if the schema is broken. */
  OutputCheck(JsonNode definition) {
    this.definition = definition;
    try {
      this.schema = ArgumentCheck.compile(definition);
      schema.initializeValidators();
    } catch (JsonSchemaException | IllegalArgumentException broken) {
      throw new IllegalArgumentException(
          "The answer's schema is broken: " + Excerpt.of(String.valueOf(broken.getMessage()), 300),
          broken);
    }
  }

  String instructions() {
    return INSTRUCTIONS + "\n" + definition;
  }

  /** What follows an answer: the turn's end, or a request to correct it. */
  Event after(String answer, ThreadState state) {
    Matcher fenced = FENCED.matcher(answer.strip());
    String bare = (fenced.matches() ? fenced.group(1) : answer).strip();
    String problems =
        Json.parse(bare)
            .map(json -> ArgumentCheck.describe(schema.validate(json)))
            .orElse("it is not JSON");
    if (problems.isEmpty()) {
      return new Event.TurnEnded(Event.Ending.ANSWERED, null, null, null, bare);
    }
    long corrections =
        state.transcript().items().stream()
            .filter(
                item -> item instanceof Item.Correction && item.turn() == state.counts().turns())
            .count();
    if (corrections < MOST_CORRECTIONS) {
      return new Event.Corrected(
          Tokens.message(
              "[That answer does not match the schema: "
                  + problems
                  + ". Give it again, as JSON alone.]"));
    }
    return Endings.incomplete(
        Endings.failed(
            "invalid_output",
            "The answer did not match its schema in "
                + (MOST_CORRECTIONS + 1)
                + " tries: "
                + problems
                + "."));
  }
}
