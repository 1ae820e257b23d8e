package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request body that is either a JSON object of fields, or the text itself. */
record Submission(JsonNode fields) {

  /** Bare text becomes the field {@code text}. */
  static Submission of(HttpHeaders headers, @Nullable String body) {
    String text = requireNonNullElse(body, "");
    MediaType type = requireNonNullElse(headers.getMediaType(), MediaType.WILDCARD_TYPE);
    Optional<JsonNode> json = type.getType().equals("text") ? Optional.empty() : Json.parse(text);
    if (json.isEmpty() && type.getSubtype().endsWith("json")) {
      throw Refusal.invalid("The body is not valid JSON. Send bare text as text/plain.");
    }
    JsonNode given = json.orElseGet(() -> TextNode.valueOf(text));
    return new Submission(given.isObject() ? given : Json.object().set("text", given));
  }

  /** The text of a body or a file, in the charset that its type states, or else UTF-8. */
  static String decode(byte @Nullable [] bytes, @Nullable MediaType type) {
    String charset =
        type == null
            ? "UTF-8"
            : type.getParameters().getOrDefault(MediaType.CHARSET_PARAMETER, "UTF-8");
    ByteBuffer input = ByteBuffer.wrap(bytes == null ? new byte[0] : bytes);
    try {
      return Charset.forName(charset).newDecoder().decode(input).toString();
    } catch (CharacterCodingException e) {
      throw Refusal.invalid(
          "The text is not valid %s, at byte %d. Save it as UTF-8, or state its encoding, as in Content-Type: text/plain; charset=windows-1252."
              .formatted(charset, input.position() + 1));
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid(
          "The charset \"" + charset + "\" is not known. Send the text as UTF-8.");
    }
  }

  /** Reads a field that has several accepted names. The first that the body uses wins. */
  @Nullable String field(String... names) {
    for (String name : names) {
      if (fields.path(name).isContainerNode()) {
        throw Refusal.invalid("\"" + name + "\" must be text.");
      }
      if (fields.hasNonNull(name)) {
        return fields.get(name).asText();
      }
    }
    return null;
  }

  String required(String... names) {
    String value = field(names);
    if (value == null) {
      throw Refusal.invalid("The body needs \"" + names[0] + "\".");
    }
    return value;
  }
}
