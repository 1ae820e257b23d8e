package dev.pleat.api.gateway;

import static java.util.stream.Collectors.joining;

import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import dev.pleat.model.ToolSpec;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request to any of the model APIs.
 *
 * @param instructions its system and developer messages, joined
 * @param messages as they came, which may be in no fit state for a model
 * @param overrides the model's name, and every field that Pleat has no use for itself
 */
record CallerRequest(
    String model,
    boolean stream,
    String instructions,
    List<ToolSpec> tools,
    List<Message> messages,
    @Nullable Integer replyTokens,
    Overrides overrides) {

  /** Who the calling program says that it acts for, or empty. */
  String endUser() {
    return Stream.of("/user", "/safety_identifier", "/metadata/user_id")
        .map(field -> overrides.fields().at(field).asText())
        .collect(joining(" "))
        .strip();
  }
}
