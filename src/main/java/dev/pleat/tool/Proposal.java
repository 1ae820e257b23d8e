package dev.pleat.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;

/**
 * What a person is asked to approve.
 *
 * @param message the question, in a sentence or two
 * @param details shown to the person, never to the model, and given back to the tool on approval
 */
public record Proposal(String message, JsonNode details) {
  /** The default question, which only names the tool. */
  public static Proposal toRun(String tool) {
    return new Proposal("Run " + tool + "?", Json.object());
  }
}
