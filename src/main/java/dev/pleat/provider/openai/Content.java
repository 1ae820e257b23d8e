package dev.pleat.provider.openai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import java.util.List;
import java.util.function.Function;

/** A message's content in each of OpenAI's APIs: its bare text, or parts if it has media. */
final class Content {
  private Content() {}

  static JsonNode forChat(String text, List<Media> media) {
    return parts(
        "text",
        text,
        media,
        file -> {
          if (file.kind() == Media.Kind.PDF) {
            return Json.object().put("type", "file").set("file", pdf(file));
          }
          return Json.object()
              .put("type", "image_url")
              .set("image_url", Json.object().put("url", file.dataUrl()));
        });
  }

  static JsonNode forResponses(String text, List<Media> media) {
    return parts(
        "input_text",
        text,
        media,
        file ->
            file.kind() == Media.Kind.PDF
                ? pdf(file).put("type", "input_file")
                : Json.object()
                    .put("type", "input_image")
                    .put("image_url", file.dataUrl())
                    .put("detail", "auto"));
  }

  private static JsonNode parts(
      String textType, String text, List<Media> media, Function<Media, ObjectNode> part) {
    if (media.isEmpty()) {
      return TextNode.valueOf(text);
    }
    ArrayNode parts = Json.array().add(Json.object().put("type", textType).put("text", text));
    return parts.addAll(media.stream().map(part).toList());
  }

  /** The API needs a name, and tells a file's type by how that ends. */
  private static ObjectNode pdf(Media file) {
    return Json.object().put("filename", file.handle() + ".pdf").put("file_data", file.dataUrl());
  }
}
