package dev.pleat.api.gateway;

import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.List;

/** The text and the files of one message, gathered from its parts in any of the APIs' forms. */
final class Content {
  private final List<String> texts = new ArrayList<>();
  private final List<Media> files = new ArrayList<>();

  /** Reads a field that is a string or a list of parts. */
  static Content of(Fields message, String name) {
    Content content = new Content();
    if (message.peek(name).isArray()) {
      message.objects(name).forEach(content::add);
    } else {
      content.texts.add(message.text(name));
    }
    return content;
  }

  void add(Fields part) {
    String type = part.requiredText("type");
    switch (type) {
      case "text", "input_text", "output_text" -> texts.add(part.text("text"));
      case "refusal" -> texts.add(part.text("refusal"));
      case "image_url" -> addFile(part.object("image_url"), "url", "", "");
      case "input_image" -> addFile(part, "image_url", "", "");
      case "file" -> addNamedFile(part.object("file"));
      case "input_file" -> addNamedFile(part);
      case "image", "document" -> addSource(part.object("source"), part.text("title"));
      default -> throw part.unsupported("type", type);
    }
    part.skip("cache_control", "annotations", "logprobs", "parsed", "parsed_output", "id", "index");
    part.done();
  }

  String text() {
    return String.join("\n", texts);
  }

  /** For a speaker who cannot attach files. */
  String onlyText(String place) {
    if (!files.isEmpty()) {
      throw Refusal.invalid(place + " can hold only text.");
    }
    return text();
  }

  Message.User fromUser() {
    return new Message.User(text(), List.copyOf(files));
  }

  Message.ToolResult asResult(String callId, boolean failed) {
    return new Message.ToolResult(callId, "", text(), failed, List.copyOf(files));
  }

  private void addNamedFile(Fields file) {
    file.refuse("file_id", "file_url");
    addFile(file, "file_data", file.text("filename"), "");
  }

  private void addSource(Fields source, String title) {
    String type = source.requiredText("type");
    String mediaType = source.text("media_type");
    switch (type) {
      case "base64" -> addFile(source, "data", title, mediaType);
      case "text" -> texts.add((title + "\n" + source.text("data")).strip());
      default -> throw source.unsupported("type", type);
    }
  }

  private void addFile(Fields holder, String field, String name, String mediaType) {
    holder.refuse("file_id");
    holder.skip("detail");
    String data = holder.requiredText(field);
    if (data.startsWith("http:") || data.startsWith("https:")) {
      throw Refusal.invalid(
          holder.placeOf(field)
              + " is an address, and Pleat fetches nothing. Send the bytes as a data: URL.");
    }
    try {
      files.add(Media.ofBase64(name, mediaType, data));
    } catch (Media.Unusable unusable) {
      throw Refusal.invalid(
          holder.placeOf(field) + " cannot be used: " + unusable.getMessage() + ".");
    }
  }
}
