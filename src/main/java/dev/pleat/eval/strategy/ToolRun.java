package dev.pleat.eval.strategy;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A tool call that has its result.
 *
 * @param digest of the whole result
 * @param cut whether part of the result was left out before the model first saw it
 */
public record ToolRun(String tool, JsonNode arguments, long digest, boolean failed, boolean cut) {
  ToolRun asCut() {
    return new ToolRun(tool, arguments, digest, failed, true);
  }
}
