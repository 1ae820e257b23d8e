package dev.pleat.api.gateway;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An answer in the form of the Responses API. */
final class ResponsesFormat implements AnswerFormat {
  private static final List<String> ECHOED =
      List.of(
          "model",
          "instructions",
          "max_output_tokens",
          "previous_response_id",
          "temperature",
          "top_p",
          "metadata",
          "tools",
          "tool_choice",
          "parallel_tool_calls",
          "text",
          "reasoning");

  private final RunId id;
  private final ObjectNode header;
  private final StringBuilder events = new StringBuilder();
  private final StringBuilder reasoning = new StringBuilder();
  private int sequence;

  /** That of the item that is being streamed. */
  private int index = -1;

  private boolean inText;

  ResponsesFormat(ObjectNode request, RunId id) {
    this.id = id;
    this.header =
        Json.object()
            .put("id", id.withPrefix("resp_"))
            .put("object", "response")
            .put("created_at", Instant.now().getEpochSecond())
            .put("status", "in_progress")
            .putNull("error")
            .putNull("incomplete_details")
            .put("tool_choice", "auto")
            .put("parallel_tool_calls", true);
    header.putArray("tools");
    header.putArray("output");
    ECHOED.stream()
        .filter(request::hasNonNull)
        .forEach(name -> header.set(name, request.get(name)));
  }

  /** An answer's output, which can be sent back as input. */
  static List<ObjectNode> items(Answer answer, RunId id) {
    List<ObjectNode> items = new ArrayList<>();
    if (!answer.reasoning().isEmpty()) {
      items.add(reasoningItem(id, Json.array().add(summaryPart(answer.reasoning()))));
    }
    if (!answer.text().isEmpty()) {
      items.add(messageItem(id, "completed", Json.array().add(textPart(answer.text()))));
    }
    IntStream.range(0, answer.calls().size())
        .forEach(i -> items.add(callItem(id, i, answer.calls().get(i))));
    return items;
  }

  @Override
  public ObjectNode whole(Answer answer) {
    ObjectNode response = Json.object().setAll(header);
    response
        .put("status", answer.truncated() ? "incomplete" : "completed")
        .putArray("output")
        .addAll(items(answer, id));
    if (answer.truncated()) {
      response.putObject("incomplete_details").put("reason", "max_output_tokens");
    }
    return response.set("usage", ChatFormat.usage(answer.usage(), "input", "output"));
  }

  @Override
  public String start() {
    emit(event("created").set("response", header));
    emit(event("in_progress").set("response", header));
    return written();
  }

  @Override
  public String reasoning(String piece) {
    if (reasoning.isEmpty()) {
      begin(reasoningItem(id, Json.array()));
      emit(ofReasoning("part.added").set("part", summaryPart("")));
    }
    reasoning.append(piece);
    emit(ofReasoning("text.delta").put("delta", piece));
    return written();
  }

  @Override
  public String text(String piece) {
    if (!inText) {
      endReasoning();
      inText = true;
      begin(messageItem(id, "in_progress", Json.array()));
      emit(ofText("content_part.added").set("part", textPart("")));
    }
    emit(ofText("output_text.delta").put("delta", piece).set("logprobs", Json.array()));
    return written();
  }

  @Override
  public String end(Answer answer) {
    endReasoning();
    if (inText) {
      emit(ofText("output_text.done").put("text", answer.text()).set("logprobs", Json.array()));
      emit(ofText("content_part.done").set("part", textPart(answer.text())));
      finish(messageItem(id, "completed", Json.array().add(textPart(answer.text()))));
    }
    for (int i = 0; i < answer.calls().size(); i++) {
      ToolCall call = answer.calls().get(i);
      ObjectNode item = callItem(id, i, call);
      String itemId = item.path("id").asText();
      begin(item.deepCopy().put("arguments", "").put("status", "in_progress"));
      emit(ofItem("function_call_arguments.delta", itemId).put("delta", call.arguments()));
      emit(
          ofItem("function_call_arguments.done", itemId)
              .put("name", call.name())
              .put("arguments", call.arguments()));
      finish(item);
    }
    emit(event(answer.truncated() ? "incomplete" : "completed").set("response", whole(answer)));
    return written();
  }

  /** Clients differ in where they look for the error, so it is in all three places. */
  @Override
  public String failure(ApiError error) {
    ObjectNode details =
        Json.object()
            .put("code", requireNonNullElse(error.code(), "server_error"))
            .put("message", error.getMessage());
    ObjectNode event = Json.object().put("type", "error").putNull("param").setAll(details);
    emit(event.setAll(error.forOpenAi()));
    emit(
        event("failed")
            .set("response", header.deepCopy().put("status", "failed").set("error", details)));
    return written();
  }

  private void endReasoning() {
    if (!reasoning.isEmpty()) {
      String text = reasoning.toString();
      reasoning.setLength(0);
      emit(ofReasoning("text.done").put("text", text));
      emit(ofReasoning("part.done").set("part", summaryPart(text)));
      finish(reasoningItem(id, Json.array().add(summaryPart(text))));
    }
  }

  private void begin(ObjectNode item) {
    emit(event("output_item.added").put("output_index", ++index).set("item", item));
  }

  private void finish(ObjectNode item) {
    emit(event("output_item.done").put("output_index", index).set("item", item));
  }

  private ObjectNode ofReasoning(String type) {
    return ofItem("reasoning_summary_" + type, id.withPrefix("rs_")).put("summary_index", 0);
  }

  private ObjectNode ofText(String type) {
    return ofItem(type, id.withPrefix("msg_")).put("content_index", 0);
  }

  private ObjectNode ofItem(String type, String itemId) {
    return event(type).put("item_id", itemId).put("output_index", index);
  }

  private void emit(ObjectNode event) {
    events.append(AnswerFormat.named(event.put("sequence_number", sequence++)));
  }

  private String written() {
    String text = events.toString();
    events.setLength(0);
    return text;
  }

  private static ObjectNode event(String type) {
    return Json.object().put("type", "response." + type);
  }

  private static ObjectNode reasoningItem(RunId id, ArrayNode summary) {
    return Json.object()
        .put("type", "reasoning")
        .put("id", id.withPrefix("rs_"))
        .set("summary", summary);
  }

  private static ObjectNode messageItem(RunId id, String status, ArrayNode content) {
    return Json.object()
        .put("type", "message")
        .put("id", id.withPrefix("msg_"))
        .put("role", "assistant")
        .put("status", status)
        .set("content", content);
  }

  private static ObjectNode callItem(RunId id, int number, ToolCall call) {
    return Json.object()
        .put("type", "function_call")
        .put("id", id.withPrefix("fc_") + "_" + number)
        .put("call_id", call.id())
        .put("name", call.name())
        .put("arguments", call.arguments())
        .put("status", "completed");
  }

  private static ObjectNode summaryPart(String text) {
    return Json.object().put("type", "summary_text").put("text", text);
  }

  private static ObjectNode textPart(String text) {
    return Json.object()
        .put("type", "output_text")
        .put("text", text)
        .set("annotations", Json.array());
  }
}
