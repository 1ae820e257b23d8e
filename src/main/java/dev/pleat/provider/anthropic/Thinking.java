package dev.pleat.provider.anthropic;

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
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reply's thinking blocks, and gives them back only where they are still valid.
 *
 * <p>A block's signature is bound to the system prompt, the tools and all the content before it,
 * other thinking included, and the API refuses a block once any of that has changed. So what is
 * kept carries a seal over the request as it was sent and the reply as it came. After a fold or any
 * other edit the seal no longer fits, and the reply goes back as plain text and calls.
 *
 * <p>The blocks must also return in their places. The kept layout has each thinking block whole,
 * the length of each text block, and a mark for each call.
 */
final class Thinking {
  private Thinking() {}

  /** A reply's opaque part, which it has only if some of its blocks are thinking. */
  static @Nullable JsonNode keep(
      Prefix prefix, ArrayNode layout, String text, List<ToolCall> calls) {
    if (layout.valueStream().noneMatch(JsonNode::isObject)) {
      return null;
    }
    return Json.object().put("seal", seal(prefix, text, calls)).set("layout", layout);
  }

  static JsonNode placeOfText(int length) {
    return Json.MAPPER.getNodeFactory().numberNode(length);
  }

  static JsonNode placeOfCall() {
    return TextNode.valueOf("call");
  }

  /** The content of an earlier reply, for a request that has come as far as the prefix. */
  static List<ObjectNode> content(Message.Assistant reply, Prefix prefix) {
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

  private static JsonNode layout(Message.Assistant reply, Prefix prefix) {
    JsonNode kept = reply.opaque();
    boolean empty = reply.text().isBlank() && reply.calls().isEmpty();
    if (kept != null
        && !empty
        && kept.path("seal").asText().equals(seal(prefix, reply.text(), reply.calls()))) {
      return kept.path("layout");
    }
    ArrayNode plain = Json.array().add(placeOfText(reply.text().length()));
    reply.calls().forEach(call -> plain.add(placeOfCall()));
    return plain;
  }

  private static String seal(Prefix prefix, String text, List<ToolCall> calls) {
    ArrayNode reply = Json.array().add(text);
    calls.forEach(call -> reply.add(call.name()).add(Json.parse(call.arguments()).orElse(null)));
    return prefix.then(Json.write(reply)).digest();
  }
}
