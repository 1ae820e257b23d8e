package dev.pleat.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.api.auth.User;
import dev.pleat.approval.OpenRequest;
import dev.pleat.json.Json;
import dev.pleat.thread.FromClient;
import dev.pleat.thread.Input;
import dev.pleat.thread.Sender;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import java.util.List;
import java.util.UUID;

/** Parses what clients send, and refuses bad input with a message that names the fault. */
final class Inbound {
  static final int MOST_MESSAGE_CHARS = 500_000;
  private static final int MOST_ID_CHARS = 128;
  private static final int MOST_COMMENT_CHARS = 4_000;

  private static final int MOST_PING_CHARS = 256;
  private static final int DEEPEST = 100;
  private static final ObjectReader FRAMES =
      Json.MAPPER
          .reader()
          .with(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
                  .build());

  private Inbound() {}

  /** A frame's JSON. Invalid JSON becomes an empty object, which {@link #frame} refuses. */
  static JsonNode parse(String text) {
    try {
      return FRAMES.readTree(text);
    } catch (JsonProcessingException unreadable) {
      return Json.object();
    }
  }

  /** A ping is answered ahead of the frames that wait, so a long frame is not parsed for this. */
  static boolean isPing(String frame) {
    return frame.length() <= MOST_PING_CHARS && parse(frame).path("type").asText().equals("ping");
  }

  static Branches.Wanted branch(JsonNode frame) {
    if (!frame.path("id").isTextual()) {
      throw Refusal.invalid("A branch needs an id of your choosing, which becomes its thread id.");
    }
    return Schemas.bind(frame.<ObjectNode>deepCopy().without("type"), Branches.Wanted.class);
  }

  /** A frame of the WebSocket that goes to the thread's inbox. */
  static Input frame(JsonNode frame, User user) {
    return switch (frame.path("type").asText()) {
      case "message" ->
          message(
                  frame.path("id"),
                  content(frame),
                  frame.path("pin"),
                  user.sender(frame.path("forwardedProps")))
              .with(new FromClient(ClientInputs.setup(frame), List.of()));
      case "results" -> ClientInputs.results(frame);
      case "resume" -> resume(frame.path("resume"));
      case "cancel" -> cancel(frame.path("message"));
      default ->
          throw Refusal.invalid(
              "A frame is a JSON object, at most "
                  + DEEPEST
                  + " deep, whose type is message, resume, results, cancel, branch or ping.");
    };
  }

  private static Input.Cancel cancel(JsonNode message) {
    if (message.isMissingNode() || message.isNull()) {
      return new Input.Cancel(newId());
    }
    if (!message.isTextual() || message.asText().length() > MOST_ID_CHARS) {
      throw Refusal.invalid("In a cancel, message is the id of the message to stop or withdraw.");
    }
    return new Input.Cancel(newId(), message.asText());
  }

  private static JsonNode content(JsonNode frame) {
    if (frame.hasNonNull("content") && frame.hasNonNull("text")) {
      throw Refusal.invalid(
          "A message has either text or content. Put the text in a part of content.");
    }
    return frame.path(frame.hasNonNull("content") ? "content" : "text");
  }

  /** A user's message, whose content is a text or a list of AG-UI's content parts. */
  static Input.Say message(JsonNode id, JsonNode content, JsonNode pin, Sender sender) {
    if (!id.isTextual() || id.asText().isEmpty() || id.asText().length() > MOST_ID_CHARS) {
      throw Refusal.invalid(
          "A message needs an id of your choosing: text of 1 to " + MOST_ID_CHARS + " characters.");
    }
    if (id.asText().startsWith(OpenRequest.ID_PREFIX)) {
      throw Refusal.invalid("An id cannot start with " + OpenRequest.ID_PREFIX);
    }
    if (!pin.isMissingNode() && !pin.isNull() && !pin.isBoolean()) {
      throw Refusal.invalid("pin is true or false.");
    }
    ContentParts parts =
        content.isArray()
            ? ContentParts.of(content)
            : new ContentParts(content.isTextual() ? content.asText() : "", List.of());
    String text =
        parts.text().isBlank() && !parts.files().isEmpty()
            ? ""
            : text(TextNode.valueOf(parts.text()), "A message", MOST_MESSAGE_CHARS);
    return new Input.Say(id.asText(), text, pin.asBoolean(), sender, parts.files());
  }

  static String text(JsonNode text, String what, int most) {
    if (!text.isTextual() || text.asText().isBlank()) {
      throw Refusal.invalid(what + " needs text that is not blank.");
    }
    if (text.asText().length() > most) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE, what + " can have at most " + most + " characters.");
    }
    return text.asText();
  }

  /** Only an explicit approval approves. Any other valid answer rejects. */
  static Input.Resume resume(JsonNode answers) {
    if (!answers.isArray() || answers.isEmpty()) {
      throw Refusal.invalid("resume is a list with one answer for each interrupt.");
    }
    return new Input.Resume(newId(), answers.valueStream().map(Inbound::decision).toList());
  }

  static String newId() {
    return UUID.randomUUID().toString();
  }

  private static Input.Decision decision(JsonNode answer) {
    String status = answer.path("status").asText();
    JsonNode approved = answer.at("/payload/approved");
    boolean resolved = status.equals("resolved") && approved.isBoolean();
    if (!answer.path("interruptId").isTextual() || !(resolved || status.equals("cancelled"))) {
      throw Refusal.invalid(
          "Each answer needs an interruptId, and either status \"cancelled\" or status \"resolved\" with payload.approved true or false.");
    }
    JsonNode comment = answer.at("/payload/comment");
    boolean said = comment.isTextual() && !comment.asText().isBlank();
    boolean approves = resolved && approved.asBoolean();
    JsonNode edited = answer.at("/payload/editedArgs");
    if (!edited.isMissingNode() && !edited.isNull() && !edited.isObject()) {
      throw Refusal.invalid("editedArgs is an object: the whole new arguments.");
    }
    return new Input.Decision(
        answer.path("interruptId").asText(),
        approves,
        said ? text(comment, "A comment", MOST_COMMENT_CHARS) : null,
        approves && edited instanceof ObjectNode arguments ? arguments : null,
        null);
  }
}
