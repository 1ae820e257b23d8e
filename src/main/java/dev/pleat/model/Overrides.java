package dev.pleat.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a calling program chose about its requests to a model.
 *
 * @param model the provider's name for it; absent for the configured one
 * @param api the API in whose terms {@code fields} are written
 * @param fields further fields of the request's body, such as a temperature
 * @param strictTools the tools whose schemas the provider is to enforce
 * @param betas the value of Anthropic's {@code anthropic-beta} header
 */
public record Overrides(
    @Nullable String model,
    Api api,
    ObjectNode fields,
    List<String> strictTools,
    @Nullable String betas) {
  public static final Overrides NONE =
      new Overrides(null, Api.CHAT, Json.object(), List.of(), null);

  /** The model APIs. */
  public enum Api {
    @JsonProperty("chat")
    CHAT,
    @JsonProperty("responses")
    RESPONSES,
    @JsonProperty("messages")
    MESSAGES
  }

  /**
   * The fields in an API's terms.
   *
   * @throws ModelFailure naming a field that the API has no counterpart for
   */
  public ObjectNode fieldsFor(Api target) {
    return target == api
        ? fields.deepCopy()
        : Translation.fromChat(Translation.toChat(fields, api), target);
  }

  public Overrides withModel(@Nullable String name) {
    return new Overrides(name, api, fields, strictTools, betas);
  }

  /** Whether the model is told to call a tool, or not to. */
  public boolean choosesTool() {
    JsonNode choice = fields.path("tool_choice");
    return !choice.isMissingNode() && !choice.path("type").asText(choice.asText()).equals("auto");
  }
}
