package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ToolCall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Gathers tool calls from their deltas. Servers leave out indexes and ids, repeat them, and give
 * every call the same one, so no single field says where a call begins.
 */
final class CallDeltas {
  private static final List<String> STANDARD_FIELDS = List.of("index", "id", "type", "function");
  private static final int NO_INDEX = -1;

  private final List<Call> calls = new ArrayList<>();

  /** Takes a delta, and returns what it adds to its call. */
  Chunk.Arguments accept(JsonNode json) {
    Delta delta = Delta.of(json);
    Call call = latestMatching(delta);
    if (call == null || call.endsBefore(delta)) {
      String name = call == null ? "" : call.name;
      call = new Call(delta.index(), delta.id(), delta.name().isEmpty() ? name : delta.name());
      calls.add(call);
    }
    int before = call.arguments.length();
    call.add(delta);
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!STANDARD_FIELDS.contains(field.getKey()) && !field.getValue().isNull()) {
        call.extras.set(field.getKey(), field.getValue());
      }
    }
    return new Chunk.Arguments(calls.indexOf(call), call.name, call.arguments.substring(before));
  }

  private @Nullable Call latestMatching(Delta delta) {
    for (int i = calls.size() - 1; i >= 0; i--) {
      Call call = calls.get(i);
      boolean sameIndex =
          delta.index() == NO_INDEX || call.index == NO_INDEX || delta.index() == call.index;
      if (sameIndex && (delta.id().isEmpty() || delta.id().equals(call.id))) {
        return call;
      }
    }
    return null;
  }

  /**
   * The calls, each with an id of its own.
   *
   * @param truncated whether the reply hit its limit; if so, the last call's empty arguments stay
   *     empty and do not become an empty object
   */
  List<ToolCall> calls(boolean truncated) {
    Set<String> used = new HashSet<>();
    List<ToolCall> whole = new ArrayList<>();
    for (Call call : calls) {
      String id = call.id.isEmpty() || !used.add(call.id) ? newId() : call.id;
      String arguments = call.arguments.toString();
      boolean cut = truncated && whole.size() == calls.size() - 1;
      whole.add(new ToolCall(id, call.name, arguments.isBlank() && !cut ? "{}" : arguments));
    }
    return List.copyOf(whole);
  }

  /** For each call, its non-standard fields, such as a thought signature. */
  ArrayNode extras() {
    return Json.array().addAll(calls.stream().map(call -> call.extras).toList());
  }

  private static String newId() {
    return "call_" + UUID.randomUUID().toString().replace("-", "");
  }

  private record Delta(int index, String id, String name, String arguments) {
    static Delta of(JsonNode json) {
      JsonNode arguments = json.at("/function/arguments");
      return new Delta(
          json.path("index").asInt(NO_INDEX),
          json.path("id").asText(""),
          json.at("/function/name").asText(""),
          arguments.isContainerNode() ? arguments.toString() : arguments.asText(""));
    }
  }

  private static final class Call {
    final int index;
    final String id;
    final StringBuilder arguments = new StringBuilder();
    final ObjectNode extras = Json.object();
    String name;
    private boolean namedSinceArguments;

    Call(int index, String id, String name) {
      this.index = index;
      this.id = id;
      this.name = name;
    }

    /** Whether the delta starts a new call: it has another name, or opens a second JSON object. */
    boolean endsBefore(Delta delta) {
      if (!name.isEmpty() && !delta.name().isEmpty() && !delta.name().equals(name)) {
        return true;
      }
      return (namedSinceArguments || !delta.name().isEmpty())
          && delta.arguments().stripLeading().startsWith("{")
          && !isRepeatedBy(delta)
          && Json.parse(arguments.toString()).isPresent();
    }

    /** Some servers end by sending the whole call again, which must not run it twice. */
    private boolean isRepeatedBy(Delta delta) {
      return !delta.id().isEmpty()
          && delta.arguments().contentEquals(arguments)
          && Json.parse(delta.arguments()).isPresent();
    }

    void add(Delta delta) {
      if (!delta.name().isEmpty()) {
        name = delta.name();
        namedSinceArguments = true;
      }
      if (!delta.arguments().isEmpty() && !isRepeatedBy(delta)) {
        arguments.append(delta.arguments());
        namedSinceArguments = false;
      }
    }
  }
}
