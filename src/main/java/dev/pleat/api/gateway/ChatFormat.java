package dev.pleat.api.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An answer in the form of Chat Completions. */
final class ChatFormat implements AnswerFormat {
  private final ObjectNode header;
  private final boolean streamsUsage;

  ChatFormat(ObjectNode request, RunId id) {
    this.header =
        Json.object()
            .put("id", id.withPrefix("chatcmpl-"))
            .put("created", Instant.now().getEpochSecond())
            .put("model", request.path("model").asText());
    this.streamsUsage = request.at("/stream_options/include_usage").asBoolean();
  }

  @Override
  public ObjectNode whole(Answer answer) {
    ObjectNode message = Json.object().put("role", "assistant").putNull("refusal");
    message.put(
        "content", answer.text().isEmpty() && !answer.calls().isEmpty() ? null : answer.text());
    if (!answer.reasoning().isEmpty()) {
      message.put("reasoning_content", answer.reasoning());
    }
    answer.calls().forEach(call -> message.withArrayProperty("tool_calls").add(call(call)));
    return withChoice("chat.completion", "message", message, finishReason(answer))
        .set("usage", usage(answer.usage(), "prompt", "completion"));
  }

  @Override
  public String start() {
    return chunk(Json.object().put("role", "assistant").put("content", ""), null);
  }

  @Override
  public String reasoning(String piece) {
    return chunk(Json.object().put("reasoning_content", piece), null);
  }

  @Override
  public String text(String piece) {
    return chunk(Json.object().put("content", piece), null);
  }

  @Override
  public String end(Answer answer) {
    StringBuilder events = new StringBuilder();
    for (int i = 0; i < answer.calls().size(); i++) {
      ObjectNode call = call(answer.calls().get(i)).put("index", i);
      events.append(chunk(Json.object().set("tool_calls", Json.array().add(call)), null));
    }
    events.append(chunk(Json.object(), finishReason(answer)));
    if (streamsUsage) {
      ObjectNode last = header.deepCopy().put("object", "chat.completion.chunk");
      last.putArray("choices");
      events.append(data(last.set("usage", usage(answer.usage(), "prompt", "completion"))));
    }
    return events + "data: [DONE]\n\n";
  }

  @Override
  public String failure(ApiError error) {
    return data(error.forOpenAi());
  }

  /** OpenAI's two APIs shape this alike, with their own words for input and output. */
  static ObjectNode usage(Usage usage, String in, String out) {
    ObjectNode json =
        Json.object()
            .put(in + "_tokens", usage.input())
            .put(out + "_tokens", usage.output())
            .put("total_tokens", usage.input() + usage.output());
    json.putObject(in + "_tokens_details")
        .put("cached_tokens", usage.cached())
        .put("cache_write_tokens", usage.cacheWritten());
    json.putObject(out + "_tokens_details").put("reasoning_tokens", usage.reasoning());
    return json;
  }

  private String chunk(ObjectNode delta, @Nullable String finishReason) {
    return data(withChoice("chat.completion.chunk", "delta", delta, finishReason));
  }

  private ObjectNode withChoice(
      String kind, String field, ObjectNode content, @Nullable String finishReason) {
    ObjectNode body = header.deepCopy().put("object", kind);
    body.putArray("choices")
        .addObject()
        .put("index", 0)
        .putNull("logprobs")
        .put("finish_reason", finishReason)
        .set(field, content);
    return body;
  }

  private static ObjectNode call(ToolCall call) {
    ObjectNode json = Json.object().put("id", call.id()).put("type", "function");
    json.putObject("function").put("name", call.name()).put("arguments", call.arguments());
    return json;
  }

  private static String finishReason(Answer answer) {
    if (answer.truncated()) {
      return "length";
    }
    return answer.calls().isEmpty() ? "stop" : "tool_calls";
  }

  private static String data(JsonNode event) {
    return "data: " + event + "\n\n";
  }
}
