package dev.pleat.marketing.playbook;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pleat.json.Json;
import dev.pleat.text.Bundled;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the model says next, and the calls that it makes. With no calls, the turn ends. */
record Move(String text, List<PlannedCall> calls) {
  static Move say(String text) {
    return new Move(text, List.of());
  }

  static Move stuck(String refusal) {
    return say("I had to stop. " + refusal);
  }

  static Move outside() {
    return say(Bundled.text("prompts/playbook/outside.md").strip());
  }

  static Move to(String phase) {
    return to(phase, "", Map.of());
  }

  /** A handoff. A note with no text is retired. */
  static Move to(String phase, String text, Map<String, String> notes) {
    ArrayNode artifacts = Json.array();
    List<String> retired = new ArrayList<>();
    new TreeMap<>(notes)
        .forEach(
            (key, note) -> {
              if (note.isEmpty()) {
                retired.add(key);
              } else {
                artifacts.addObject().put("key", key).put("text", note);
              }
            });
    PlannedCall handoff =
        PlannedCall.to("phase_handoff").with("next_phase", phase).with("artifacts", artifacts);
    return new Move(text, List.of(retired.isEmpty() ? handoff : handoff.with("retire", retired)));
  }
}
