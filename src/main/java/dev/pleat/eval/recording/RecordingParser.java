package dev.pleat.eval.recording;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a logged list of messages into turns and steps. What it has to change to make the list
 * replayable is the same for every strategy, and goes into the recording's notes.
 */
final class RecordingParser {
  private static final String NO_RESULT = "(No result was recorded.)";

  /** A call whose result may still come, and the place in its step where that belongs. */
  private record Open(ToolCall logged, int message, List<String> results, int index) {}

  private final List<String> system = new ArrayList<>();
  private final List<String> said = new ArrayList<>();
  private final List<Recording.Turn> turns = new ArrayList<>();
  private final Map<String, ToolSpec> tools = new LinkedHashMap<>();
  private final Set<String> ids = new HashSet<>();
  private final List<Open> open = new ArrayList<>();
  private final Map<String, List<Integer>> notes = new LinkedHashMap<>();
  private boolean answered = true;

  /** The number of the message being read, from 1. */
  private int number;

  private RecordingParser() {}

  /**
   * Reads an object with {@code messages}, or a bare list of messages.
   *
   * @throws Refusal if it cannot be replayed
   */
  static Recording parse(JsonNode json, String defaultName) {
    JsonNode messages = json.isArray() ? json : json.path("messages");
    if (!messages.isArray()) {
      throw Refusal.invalid("It has no list of messages.");
    }
    RecordingParser parser = new RecordingParser();
    ChatFormat.tools(json).forEach(parser::offer);
    messages.forEach(parser::take);
    if (parser.turns.isEmpty()) {
      throw Refusal.invalid("It has no reply of an assistant's, so there is no call to measure.");
    }
    return new Recording(
        json.path("name").asText(defaultName),
        json.path("model").asText("recorded"),
        Exact.of(json.path("exact")),
        String.join("\n\n", parser.system),
        List.copyOf(parser.tools.values()),
        parser.turns,
        parser.notes());
  }

  private void take(JsonNode message) {
    number++;
    try {
      ChatFormat.otherParts(message).forEach(this::leaveOut);
      String text = ChatFormat.text(message);
      switch (message.path("role").asText()) {
        case "system", "developer" -> instruct(text);
        case "user" -> said.add(text);
        case "assistant" -> reply(text, ChatFormat.calls(message));
        case "tool", "function" -> result(message, text);
        default ->
            throw Refusal.invalid("Its role must be system, developer, user, assistant or tool.");
      }
    } catch (Refusal refusal) {
      throw Refusal.invalid("Message " + number + ": " + refusal.getMessage());
    }
  }

  private void leaveOut(String partType) {
    if (partType.equals("tool_use") || partType.equals("tool_result")) {
      throw Refusal.invalid(
          "It is in Anthropic's Messages form. Convert it to the Chat Completions form.");
    }
    note("Parts of type " + Excerpt.of(partType, 40) + " are left out");
  }

  private void instruct(String text) {
    if (turns.isEmpty()) {
      system.add(text);
    } else {
      note("A system message after the first reply is replayed as the user's");
      said.add(text);
    }
  }

  private void reply(String text, List<ToolCall> logged) {
    if (text.isBlank() && logged.isEmpty()) {
      note("An empty reply is left out");
      return;
    }
    if (answered && said.isEmpty()) {
      note("\"" + Recording.CONTINUE + "\" is put before a reply that no message asked for");
      said.add(Recording.CONTINUE);
    }
    if (!said.isEmpty()) {
      turns.add(new Recording.Turn(String.join("\n\n", said), new ArrayList<>()));
      said.clear();
    }
    List<ToolCall> calls = new ArrayList<>();
    List<String> results = new ArrayList<>();
    for (ToolCall call : logged) {
      open.add(new Open(call, number, results, calls.size()));
      calls.add(replayable(call));
      results.add(NO_RESULT);
    }
    Message.Assistant reply = new Message.Assistant(text, List.copyOf(calls), null);
    turns.get(turns.size() - 1).steps().add(new Recording.Step(reply, results));
    answered = calls.isEmpty();
  }

  /** The call with an id of its own, and with arguments that every strategy will run. */
  private ToolCall replayable(ToolCall call) {
    String name = unreserved(call.name());
    if (!name.equals(call.name())) {
      note(call.name() + " is replayed as " + name + ", because Pleat has a tool of that name");
    }
    tools.putIfAbsent(name, new ToolSpec(name, "", ChatFormat.anyObject()));
    String id = call.id();
    while (id.isEmpty() || !ids.add(id)) {
      id += "_" + ids.size();
    }
    String arguments = call.arguments().isBlank() ? "{}" : call.arguments();
    if (Json.parse(arguments).filter(JsonNode::isObject).isEmpty()) {
      note("Arguments that are not a JSON object are replayed as a string in one");
      arguments = Json.object().put("arguments", arguments).toString();
    }
    return new ToolCall(id, name, arguments);
  }

  /** Where ids repeat, a result belongs to the first call that waits in the latest such reply. */
  private void result(JsonNode message, String text) {
    String id = message.path("tool_call_id").asText("");
    String name = message.path("name").asText("");
    Optional<Open> call =
        open.stream()
            .filter(each -> id.isEmpty() || each.logged().id().equals(id))
            .filter(each -> !id.isEmpty() || name.isEmpty() || each.logged().name().equals(name))
            .min(
                Comparator.comparingInt((Open each) -> -each.message()).thenComparing(Open::index));
    if (call.isEmpty()) {
      note("A result that answers no call is left out");
      return;
    }
    open.remove(call.get());
    call.get().results().set(call.get().index(), text);
  }

  private void offer(ToolSpec tool) {
    String name = unreserved(tool.name());
    tools.put(name, new ToolSpec(name, tool.description(), tool.parameters()));
  }

  private static String unreserved(String tool) {
    return Agent.RESERVED.contains(tool) ? tool + "_recorded" : tool;
  }

  private void note(String what) {
    note(what, number);
  }

  private void note(String what, int message) {
    notes.computeIfAbsent(what, any -> new ArrayList<>()).add(message);
  }

  private List<String> notes() {
    open.forEach(call -> note("A call with no result gets \"" + NO_RESULT + "\"", call.message()));
    List<String> lines = new ArrayList<>();
    notes.forEach(
        (what, messages) -> {
          String more = messages.size() > 1 ? ", and " + (messages.size() - 1) + " more" : "";
          lines.add(what + " (message " + messages.get(0) + more + ").");
        });
    return lines;
  }
}
