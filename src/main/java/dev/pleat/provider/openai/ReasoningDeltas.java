package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers a message's reasoning, which each family of servers streams in a field of its own. */
final class ReasoningDeltas {
  private static final List<String> TEXT_FIELDS = List.of("reasoning_content", "reasoning");
  private static final Set<String> DETAIL_TEXT_FIELDS = Set.of("text", "summary");

  private final Gathered message = new Gathered();
  private final List<Gathered> details = new ArrayList<>();
  private final StringBuilder thinkingParts = new StringBuilder();

  /** Takes a delta, and returns the readable reasoning that it adds. */
  String accept(JsonNode delta) {
    for (String field : TEXT_FIELDS) {
      if (delta.path(field).isTextual()) {
        message.append(field, delta.path(field).asText());
      }
    }
    if (delta.hasNonNull("extra_content")) {
      message.whole.set("extra_content", delta.path("extra_content"));
    }
    delta.path("reasoning_details").forEach(this::acceptDetail);
    int before = thinkingParts.length();
    delta
        .path("content")
        .forEach(part -> thinkingParts.append(ChatReader.textOf(part.path("thinking"))));
    return thinkingParts.length() > before ? thinkingParts.substring(before) : readable(delta);
  }

  /** A server that fills several of these fields puts the same text in each. */
  private static String readable(JsonNode delta) {
    for (String field : TEXT_FIELDS) {
      if (!delta.path(field).asText("").isEmpty()) {
        return delta.path(field).asText();
      }
    }
    StringBuilder text = new StringBuilder();
    for (JsonNode detail : delta.path("reasoning_details")) {
      text.append(detail.path("text").asText(detail.path("summary").asText("")));
    }
    return text.toString();
  }

  /** OpenRouter streams a block of text as many small ones, and wants it back in one piece. */
  private void acceptDetail(JsonNode piece) {
    if (details.isEmpty() || !details.get(details.size() - 1).isContinuedBy(piece)) {
      details.add(new Gathered());
    }
    Gathered detail = details.get(details.size() - 1);
    for (Map.Entry<String, JsonNode> field : piece.properties()) {
      if (field.getValue().isNull()) {
        continue;
      }
      if (DETAIL_TEXT_FIELDS.contains(field.getKey())) {
        detail.append(field.getKey(), field.getValue().asText());
      } else {
        detail.whole.set(field.getKey(), field.getValue());
      }
    }
  }

  ObjectNode fields() {
    ObjectNode fields = message.toJson();
    if (!details.isEmpty()) {
      // The details hold the same text, and the budget would pay for it twice.
      fields.remove("reasoning");
      details.stream().map(Gathered::toJson).forEach(fields.putArray("reasoning_details")::add);
    }
    if (!thinkingParts.isEmpty()) {
      // Mistral sends its reasoning as a part of the content, and wants it back there.
      ObjectNode part = fields.putArray("content").addObject().put("type", "thinking");
      part.putArray("thinking")
          .addObject()
          .put("type", "text")
          .put("text", thinkingParts.toString());
    }
    return fields;
  }

  /** An object whose fields arrive either whole or as pieces of text. */
  private static final class Gathered {
    final ObjectNode whole = Json.object();
    private final Map<String, StringBuilder> texts = new LinkedHashMap<>();

    void append(String field, String piece) {
      texts.computeIfAbsent(field, ignored -> new StringBuilder()).append(piece);
    }

    boolean isContinuedBy(JsonNode piece) {
      return !texts.isEmpty()
          && whole.path("type").equals(piece.path("type"))
          && whole.path("index").equals(piece.path("index"));
    }

    ObjectNode toJson() {
      ObjectNode json = whole.deepCopy();
      texts.forEach((field, text) -> json.put(field, text.toString()));
      return json;
    }
  }
}
