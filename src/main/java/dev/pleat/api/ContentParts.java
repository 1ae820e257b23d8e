package dev.pleat.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Media;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.List;

/** The text and the files of a message that came as AG-UI's content parts. */
record ContentParts(String text, List<Media> files) {

  static ContentParts of(JsonNode parts) {
    if (parts.valueStream().filter(part -> !isText(part)).count() > Media.MOST_FILES) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE, "A message can have at most " + Media.MOST_FILES + " files.");
    }
    List<String> texts = new ArrayList<>();
    List<Media> files = new ArrayList<>();
    for (JsonNode part : parts) {
      if (!isText(part)) {
        files.add(file(part, files.size() + 1));
      } else if (part.path("text").isTextual()) {
        texts.add(part.path("text").asText());
      } else {
        throw Refusal.invalid("A part of type text needs text.");
      }
    }
    return new ContentParts(String.join("\n", texts), files);
  }

  private static boolean isText(JsonNode part) {
    return part.path("type").asText().equals("text");
  }

  private static Media file(JsonNode part, int number) {
    if (!List.of("image", "document").contains(part.path("type").asText())) {
      throw Refusal.invalid("A message can hold only parts of type text, image and document.");
    }
    String name = part.at("/metadata/filename").asText(part.at("/metadata/name").asText());
    String refused =
        (name.isBlank() ? "File " + number : Excerpt.of(name, 100)) + " cannot be used: ";
    JsonNode source = part.path("source");
    String value = source.path("value").asText();
    if (!source.path("type").asText().equals("data") && !value.startsWith("data:")) {
      throw Refusal.invalid(
          refused
              + "Pleat fetches nothing, so send its bytes in base64, in a source of type data.");
    }
    try {
      return Media.ofBase64(name, source.path("mimeType").asText(), value);
    } catch (Media.Unusable unusable) {
      throw new Refusal(
          unusable.tooLarge() ? Refusal.Kind.TOO_LARGE : Refusal.Kind.INVALID,
          refused + unusable.getMessage() + ".");
    }
  }
}
