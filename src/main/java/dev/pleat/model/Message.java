package dev.pleat.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One message of a prompt. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "role")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Message.User.class, name = "user"),
  @JsonSubTypes.Type(value = Message.Assistant.class, name = "assistant"),
  @JsonSubTypes.Type(value = Message.ToolResult.class, name = "tool")
})
public sealed interface Message {
  String text();

  /** The images and PDFs that follow the text. The text names each of them. */
  default List<Media> media() {
    return List.of();
  }

  record User(
      String text,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Media> media)
      implements Message {
    public User(String text) {
      this(text, List.of());
    }
  }

  /**
   * An earlier reply.
   *
   * @param opaque that reply's {@link Reply#opaque()}, until a cut drops it
   */
  record Assistant(String text, List<ToolCall> calls, @Nullable JsonNode opaque)
      implements Message {
    public Assistant withoutReasoning() {
      return new Assistant(text, calls, null);
    }
  }

  record ToolResult(
      String callId,
      String tool,
      String text,
      boolean failed,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Media> media)
      implements Message {
    public ToolResult(String callId, String tool, String text, boolean failed) {
      this(callId, tool, text, failed, List.of());
    }
  }
}
