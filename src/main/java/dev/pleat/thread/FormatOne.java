package dev.pleat.thread;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * Upgrades an entry of log format 1 as it is read. That format has no status for a result and no
 * kind for a mission line. It recorded those facts only in fixed sentences, so this is the one
 * place that reads them. The sentences here are frozen with the format, whatever the engine writes
 * today.
 */
final class FormatOne {
  private FormatOne() {}

  static void upgrade(JsonNode entry) {
    JsonNode event = entry.path("event");
    if (event.has("entry")) {
      upgrade(event.path("entry"));
    } else if (event.path("result") instanceof ObjectNode result) {
      String view = result.at("/view/text").asText();
      result.put("status", result.path("failed").asBoolean() ? failureIn(view) : "ok");
    } else if (event.path("memory") instanceof ObjectNode memory) {
      ArrayNode kinds = memory.putArray("missionKinds");
      memory.path("mission").forEach(line -> kinds.add(kindOf(line.asText())));
      memory.putArray("unseen");
    }
  }

  private static String failureIn(String view) {
    if (view.startsWith("The user rejected this call")) {
      return "rejected";
    }
    if (view.endsWith(", so this call was not run.")) {
      return "not_run";
    }
    return view.contains(" while this call ran: outcome unknown.") ? "unknown" : "failed";
  }

  private static String kindOf(String line) {
    if (line.startsWith("Finished phase ")) {
      return "phase";
    }
    if (line.startsWith("Answered request ")) {
      return "answered";
    }
    return line.startsWith("Left unfinished request ") ? "unfinished" : "action";
  }
}
