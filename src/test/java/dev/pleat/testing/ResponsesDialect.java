package dev.pleat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.model.Usage;
import io.vertx.core.MultiMap;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** OpenAI's Responses API, for a client that stores nothing with the provider. */
final class ResponsesDialect extends OpenAiDialect {
  @Override
  String path() {
    return "/v1/responses";
  }

  @Override
  String overflow() {
    return "Your input exceeds the context window of this model.";
  }

  @Override
  void check(MultiMap headers, JsonNode request) {
    only(
        request,
        "model input instructions tools stream store include max_output_tokens reasoning text"
            + " service_tier temperature tool_choice parallel_tool_calls");
    only(request.path("reasoning"), "effort summary context mode");
    require(!request.path("store").asBoolean(true), "This server stores nothing.");
    require(request.path("max_output_tokens").asInt() >= 16, "max_output_tokens: below minimum.");
  }

  @Override
  ToolSpec tool(JsonNode tool) {
    only(tool, "type name description parameters strict");
    require(tool.path("type").asText().equals("function"), "A tool's type must be function.");
    require(!tool.path("strict").asBoolean(true), "Strict mode requires every property.");
    return new ToolSpec(
        tool.path("name").asText(), tool.path("description").asText(), tool.path("parameters"));
  }

  @Override
  String system(JsonNode request) {
    return request.path("instructions").asText();
  }

  @Override
  List<Message> messages(JsonNode request) {
    List<Message> messages = new ArrayList<>();
    JsonNode input = request.path("input");
    for (int i = 0; i < input.size(); i++) {
      JsonNode item = input.path(i);
      checkPairing(input.path(i - 1), item, input.path(i + 1));
      if (item.path("role").asText().equals("user")) {
        only(item, "type role content");
        JsonNode content = item.path("content");
        messages.add(
            new Message.User(
                text(textPart(content, "input_text")),
                files(content, ResponsesDialect::inputFile)));
      } else if (item.path("type").asText().equals("function_call_output")) {
        only(item, "type call_id output");
        JsonNode output = item.path("output");
        messages.add(
            result(
                item.path("call_id"),
                textPart(output, "input_text"),
                files(output, ResponsesDialect::inputFile)));
      } else {
        boolean continues =
            !messages.isEmpty() && messages.get(messages.size() - 1) instanceof Message.Assistant;
        Message before =
            continues
                ? messages.remove(messages.size() - 1)
                : new Message.Assistant("", List.of(), null);
        messages.add(plus((Message.Assistant) before, item));
      }
    }
    return messages;
  }

  private static Media inputFile(JsonNode part) {
    if (part.path("type").asText().equals("input_file")) {
      only(part, "type filename file_data");
      return pdf(part);
    }
    require(part.path("type").asText().equals("input_image"), "Unexpected part of a message.");
    only(part, "type image_url detail");
    return file(Media.Kind.IMAGE, part.path("image_url").asText());
  }

  /** Here the item that follows a reasoning item has that item's id after its own prefix. */
  private static void checkPairing(JsonNode before, JsonNode item, JsonNode after) {
    String id = item.path("id").asText();
    require(
        !id.startsWith("rs_") || after.path("id").asText().endsWith("_" + id),
        "Item '" + id + "' of type 'reasoning' was provided without its required following item.");
    require(
        !id.contains("_rs_") || id.endsWith("_" + before.path("id").asText()),
        "Item '" + id + "' was provided without its required 'reasoning' item.");
  }

  private static Message plus(Message.Assistant reply, JsonNode item) {
    List<ToolCall> calls = new ArrayList<>(reply.calls());
    String text = reply.text();
    JsonNode reasoning = reply.opaque();
    switch (item.path("type").asText()) {
      case "reasoning" -> {
        only(item, "type id summary content encrypted_content");
        require(item.path("summary").isArray(), "Missing required parameter: summary.");
        require(
            item.hasNonNull("encrypted_content"),
            "Item with id '" + item.path("id").asText() + "' not found. Items are not persisted.");
        String encrypted = item.path("encrypted_content").asText();
        require(encrypted.endsWith("."), "The encrypted content could not be verified.");
        byte[] plain = Base64.getDecoder().decode(encrypted.replace(".", ""));
        reasoning = TextNode.valueOf(new String(plain, UTF_8));
      }
      case "function_call" -> {
        only(item, "type id call_id name arguments");
        require(item.path("id").asText("fc").startsWith("fc"), "Expected an ID that begins fc.");
        require(item.path("call_id").asText().length() <= 64, "call_id: string too long.");
        calls.add(
            new ToolCall(
                item.path("call_id").asText(),
                item.path("name").asText(),
                text(item.path("arguments"))));
      }
      case "message" -> {
        only(item, "type id role content status phase");
        JsonNode content = item.path("content");
        require(
            content.isTextual() || content.at("/0/type").asText().equals("output_text"),
            "An assistant's content must be output_text.");
        text += content.isTextual() ? text(content) : content.at("/0/text").asText();
      }
      default -> throw new IllegalArgumentException("Unexpected item: " + item);
    }
    return new Message.Assistant(text, calls, reasoning);
  }

  @Override
  Events events(JsonNode request) {
    return new ResponseEvents(request);
  }

  private static final class ResponseEvents extends Events {
    private final JsonNode request;
    private final ArrayNode output = Json.array();
    private final StringBuilder content = new StringBuilder();
    private ObjectNode open;

    ResponseEvents(JsonNode request) {
      this.request = request;
      event("response.created", Json.object().set("response", Json.object().putNull("error")));
    }

    @Override
    void text(String piece) {
      continueOrOpen("message", "msg");
      delta("response.output_text.delta", piece);
    }

    @Override
    void reasoning(String piece) {
      continueOrOpen("reasoning", "rs");
      if (request.at("/reasoning/summary").isTextual()) {
        delta("response.reasoning_summary_text.delta", piece);
      } else {
        content.append(piece);
      }
    }

    @Override
    void startCall(int index, String id, String tool) {
      open("function_call", "fc", Json.object().put("call_id", id).put("name", tool));
    }

    @Override
    void arguments(Chunk.Arguments piece) {
      delta("response.function_call_arguments.delta", piece.text());
    }

    @Override
    void finish(Reply reply) {
      close();
      ObjectNode response = Json.object().putNull("error").set("output", output);
      if (reply.truncated()) {
        response.putObject("incomplete_details").put("reason", "max_output_tokens");
      }
      Usage usage = reply.usage();
      if (usage != null) {
        response.set("usage", usage(usage, "input", "output"));
      }
      event(
          reply.truncated() ? "response.incomplete" : "response.completed",
          Json.object().set("response", response));
    }

    @Override
    void error(JsonNode error) {
      event("response.failed", Json.object().set("response", error));
    }

    private void continueOrOpen(String type, String prefix) {
      if (open == null || !open.path("type").asText().equals(type)) {
        open(type, prefix, Json.object());
      }
    }

    private void open(String type, String prefix, ObjectNode item) {
      String before = open == null ? "" : open.path("id").asText();
      close();
      String id = before.startsWith("rs_") ? before : UUID.randomUUID().toString();
      open = item.put("type", type).put("id", prefix + "_" + id);
      if (type.equals("reasoning")) {
        open.put("encrypted_content", "partial").putArray("summary");
      }
      event("response.output_item.added", indexed().set("item", open));
    }

    private void close() {
      if (open == null) {
        return;
      }
      switch (open.path("type").asText()) {
        case "reasoning" -> {
          byte[] plain = content.toString().getBytes(UTF_8);
          open.put("encrypted_content", Base64.getEncoder().encodeToString(plain) + ".");
        }
        case "message" ->
            open.putArray("content")
                .addObject()
                .put("type", "output_text")
                .put("text", content.toString());
        default -> open.put("arguments", content.toString());
      }
      event("response.output_item.done", indexed().set("item", open.put("status", "completed")));
      output.add(open);
      content.setLength(0);
    }

    private void delta(String type, String piece) {
      content.append(piece);
      event(type, indexed().put("delta", piece));
    }

    private ObjectNode indexed() {
      return Json.object().put("output_index", output.size());
    }
  }
}
