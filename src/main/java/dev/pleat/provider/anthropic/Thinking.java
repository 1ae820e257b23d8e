package dev.pleat.provider.anthropic;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Saves a reply's thinking blocks, and sends them back only while their signatures are valid.
 *
 * <p>A block's signature covers the system prompt, the tools and all earlier content except
 * thinking. The API refuses the block once any of that has changed. So the saved blocks carry a
 * "seal": a hash of the request and its reply. After a fold or any other edit the hash no longer
 * matches, and the reply is sent back with only its text and tool calls.
 *
 * <p>A signature also names the thinking block before it. The oldest blocks may be left out, but a
 * gap makes all later ones invalid. So "after" holds the seal of the thinking that came before.
 *
 * <p>Blocks must also come back in their original order. The saved "layout" lists them: each
 * thinking block in full, the length of each text block, and a marker for each tool call.
 */
final class Thinking {
  private Thinking() {}

  /** The reply's opaque part, or null if it has no thinking blocks. */
  static @Nullable JsonNode toOpaque(
      PrefixHash prefix, ArrayNode layout, String text, List<ToolCall> calls) {
    if (layout.valueStream().noneMatch(JsonNode::isObject)) {
      return null;
    }
    return Json.object()
        .put("seal", seal(prefix, text, calls))
        .put("after", prefix.lastThinking())
        .set("layout", layout);
  }

  static JsonNode textSlot(int length) {
    return Json.MAPPER.getNodeFactory().numberNode(length);
  }

  static JsonNode callSlot() {
    return TextNode.valueOf("call");
  }

  /**
   * The blocks of an earlier reply. The prefix is the hash of all that precedes it in the request.
   */
  static List<ObjectNode> content(Message.Assistant reply, PrefixHash prefix) {
    List<ObjectNode> blocks = new ArrayList<>();
    Iterator<ToolCall> calls = reply.calls().iterator();
    int offset = 0;
    for (JsonNode place : layout(reply, prefix)) {
      if (place instanceof ObjectNode thinking) {
        blocks.add(thinking);
      } else if (place.isNumber()) {
        Blocks.text(reply.text().substring(offset, offset + place.asInt())).ifPresent(blocks::add);
        offset += place.asInt();
      } else {
        blocks.add(Blocks.call(calls.next()));
      }
    }
    return blocks;
  }

  /** The seal of the reply's thinking, if that can be sent back after this prefix. */
  static Optional<String> validSeal(Message.Assistant reply, PrefixHash prefix) {
    JsonNode saved = reply.opaque();
    if (saved == null || (reply.text().isBlank() && reply.calls().isEmpty())) {
      return Optional.empty();
    }
    String before = prefix.lastThinking();
    boolean noGap = before.isEmpty() || before.equals(saved.path("after").asText());
    return Optional.of(seal(prefix, reply.text(), reply.calls()))
        .filter(seal -> noGap && seal.equals(saved.path("seal").asText()));
  }

  private static JsonNode layout(Message.Assistant reply, PrefixHash prefix) {
    if (validSeal(reply, prefix).isPresent()) {
      return requireNonNull(reply.opaque()).path("layout");
    }
    ArrayNode plain = Json.array().add(textSlot(reply.text().length()));
    reply.calls().forEach(call -> plain.add(callSlot()));
    return plain;
  }

  private static String seal(PrefixHash prefix, String text, List<ToolCall> calls) {
    ArrayNode reply = Json.array().add(text);
    calls.forEach(call -> reply.add(call.name()).add(Json.parse(call.arguments()).orElse(null)));
    return prefix.then(Json.write(reply)).digest();
  }
}
