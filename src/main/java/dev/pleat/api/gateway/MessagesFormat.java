package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.context.Replies;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;

/** An answer in the form of Anthropic's Messages API. */
final class MessagesFormat implements AnswerFormat {
  /** Clients insist on a signature. The thread keeps the real one, and this one is never read. */
  private static final String SIGNATURE = "pleat";

  private final ObjectNode header;
  private final boolean showsThinking;
  private int index = -1;

  /** The type of the block that is open, or empty. */
  private String open = "";

  MessagesFormat(ObjectNode request, RunId id) {
    this.header =
        Json.object()
            .put("id", id.withPrefix("msg_"))
            .put("type", "message")
            .put("role", "assistant")
            .put("model", request.path("model").asText())
            .putNull("stop_reason")
            .putNull("stop_sequence");
    this.showsThinking = !request.at("/thinking/type").asText("disabled").equals("disabled");
  }

  @Override
  public ObjectNode whole(Answer answer) {
    ObjectNode message = header.deepCopy().put("stop_reason", stopReason(answer));
    ArrayNode content = message.putArray("content");
    if (showsThinking && !answer.reasoning().isEmpty()) {
      content.add(
          typed("thinking").put("thinking", answer.reasoning()).put("signature", SIGNATURE));
    }
    if (!answer.text().isEmpty()) {
      content.add(typed("text").put("text", answer.text()));
    }
    answer.calls().forEach(call -> content.add(toolUse(call).set("input", input(call))));
    return message.set("usage", usage(answer.usage()));
  }

  @Override
  public String start() {
    ObjectNode message = header.deepCopy().set("usage", usage(new Usage(0, 0, 0, 0)));
    message.putArray("content");
    return AnswerFormat.named(typed("message_start").set("message", message));
  }

  @Override
  public String reasoning(String piece) {
    if (!showsThinking) {
      return "";
    }
    String begun =
        open.equals("thinking")
            ? ""
            : begin(typed("thinking").put("thinking", "").put("signature", ""));
    return begun + delta(typed("thinking_delta").put("thinking", piece));
  }

  @Override
  public String text(String piece) {
    String begun = open.equals("text") ? "" : begin(typed("text").put("text", ""));
    return begun + delta(typed("text_delta").put("text", piece));
  }

  @Override
  public String end(Answer answer) {
    StringBuilder events = new StringBuilder();
    for (ToolCall call : answer.calls()) {
      events.append(begin(toolUse(call).set("input", Json.object())));
      events.append(delta(typed("input_json_delta").put("partial_json", input(call).toString())));
    }
    ObjectNode last = typed("message_delta").set("usage", usage(answer.usage()));
    last.putObject("delta").put("stop_reason", stopReason(answer)).putNull("stop_sequence");
    return events + close() + AnswerFormat.named(last) + AnswerFormat.named(typed("message_stop"));
  }

  @Override
  public String failure(ApiError error) {
    return AnswerFormat.named(error.forAnthropic());
  }

  private String begin(ObjectNode block) {
    String closed = close();
    open = block.path("type").asText();
    return closed
        + AnswerFormat.named(
            typed("content_block_start").put("index", ++index).set("content_block", block));
  }

  private String delta(ObjectNode delta) {
    return AnswerFormat.named(typed("content_block_delta").put("index", index).set("delta", delta));
  }

  private String close() {
    if (open.isEmpty()) {
      return "";
    }
    String signed =
        open.equals("thinking") ? delta(typed("signature_delta").put("signature", SIGNATURE)) : "";
    return signed + AnswerFormat.named(typed("content_block_stop").put("index", index));
  }

  private static ObjectNode toolUse(ToolCall call) {
    return typed("tool_use").put("id", call.id()).put("name", call.name());
  }

  /** This API has no way to carry arguments that are not an object. */
  private static JsonNode input(ToolCall call) {
    return Replies.arguments(call.arguments()).orElseGet(Json::object);
  }

  private static String stopReason(Answer answer) {
    if (answer.truncated()) {
      return "max_tokens";
    }
    return answer.calls().isEmpty() ? "end_turn" : "tool_use";
  }

  private static ObjectNode usage(Usage usage) {
    return Json.object()
        .put("input_tokens", Math.max(0, usage.input() - usage.cached() - usage.cacheWritten()))
        .put("cache_read_input_tokens", usage.cached())
        .put("cache_creation_input_tokens", usage.cacheWritten())
        .put("output_tokens", usage.output());
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
