package dev.pleat.eval.recording;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.tool.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says which pieces of a reply a model can only get right by copying them. */
public sealed interface Exact {
  Stream<String> pieces(Message.Assistant reply);

  /** Words of five characters or more with a digit, in the reply's text or string arguments. */
  record Ids() implements Exact {
    private static final Pattern WORD = Pattern.compile("[\\w-]{5,}+");

    @Override
    public Stream<String> pieces(Message.Assistant reply) {
      Stream<String> arguments = reply.calls().stream().flatMap(call -> strings(arguments(call)));
      return Stream.concat(Stream.of(reply.text()), arguments)
          .flatMap(text -> WORD.matcher(text).results().map(MatchResult::group))
          .filter(word -> word.chars().anyMatch(Character::isDigit));
    }
  }

  /** Trimmed lines of 20 characters or more, in the arguments that are named for each tool. */
  record Lines(Map<String, List<String>> arguments) implements Exact {
    private static final int SHORTEST = 20;

    @Override
    public Stream<String> pieces(Message.Assistant reply) {
      return reply.calls().stream()
          .flatMap(
              call ->
                  arguments.getOrDefault(call.name(), List.of()).stream()
                      .map(Exact.arguments(call)::path))
          .flatMap(Exact::strings)
          .flatMap(String::lines)
          .map(String::strip)
          .filter(line -> line.length() >= SHORTEST);
    }
  }

  /** Reads a recording's {@code exact}, which is {@code "ids"} by default. */
  static Exact of(JsonNode json) {
    if (json.isMissingNode() || json.isNull() || json.asText().equals("ids")) {
      return new Ids();
    }
    if (!json.isObject() || !json.valueStream().allMatch(JsonNode::isArray)) {
      throw Refusal.invalid(
          "exact must be \"ids\", or name arguments by tool, as in {\"edit\": [\"old_text\"]}.");
    }
    Map<String, List<String>> arguments = new HashMap<>();
    json.forEachEntry((tool, names) -> arguments.put(tool, strings(names).toList()));
    return new Lines(arguments);
  }

  private static JsonNode arguments(ToolCall call) {
    return Json.parse(call.arguments()).orElse(Json.object());
  }

  private static Stream<String> strings(JsonNode json) {
    return json.isTextual() ? Stream.of(json.asText()) : json.valueStream().flatMap(Exact::strings);
  }
}
