package dev.pleat.api.gateway;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Overrides;
import dev.pleat.model.ToolCall;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.ClientSetup;
import dev.pleat.thread.Sender;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request, as the engine is to be given it.
 *
 * @param agent the id of the agent that answers, or {@link Agent#RELAY}
 * @param messages tidied
 * @param named the thread that the caller says it is in, or empty
 * @param previous the response that it names. Its answer is the first of the messages.
 */
record Ask(
    String owner,
    String agent,
    Sender sender,
    ClientSetup setup,
    List<Message> messages,
    HistoryKeys keys,
    String named,
    Optional<References.Earlier> previous) {

  /** What a caller may set of an agent's model. Anything else is for the operator to choose. */
  private static final List<String> SAMPLING =
      List.of(
          "temperature",
          "top_p",
          "stop",
          "seed",
          "frequency_penalty",
          "presence_penalty",
          "parallel_tool_calls");

  /** Gives the agent with the caller's instructions, tools and schema, or else the caller's own. */
  static Ask of(
      CallerRequest request,
      boolean forAgent,
      User user,
      String named,
      Optional<References.Earlier> previous) {
    if (previous.isPresent()
        && request.messages().stream().limit(1).anyMatch(Message.Assistant.class::isInstance)) {
      throw Refusal.invalid(
          "With previous_response_id, the input must begin with a message of the user's or a tool's result.");
    }
    List<Message> messages =
        Tidying.of(
            Stream.concat(
                    previous.stream().map(earlier -> earlier.answer().asMessage()),
                    request.messages().stream())
                .toList());
    String agent = forAgent ? request.model() : Agent.RELAY;
    String start = previous.map(earlier -> earlier.id().withPrefix("")).orElse("");
    HistoryKeys keys =
        new HistoryKeys(List.of(user.id(), agent, request.endUser(), start), messages);
    ClientSetup setup =
        forAgent
            ? forAgent(request)
            : new ClientSetup(
                request.instructions(),
                request.tools(),
                null,
                request.replyTokens(),
                request.overrides());
    JsonNode context = forAgent ? request.overrides().fields().path("metadata") : Json.object();
    return new Ask(user.id(), agent, user.sender(context), setup, messages, keys, named, previous);
  }

  boolean relayed() {
    return agent.equals(Agent.RELAY);
  }

  /** The same for two requests only if one could be the other's retry. */
  String key() {
    return HistoryKeys.hash(
        List.of(keys.ofAll(), named, Json.write(setup), Json.write(sender.context())));
  }

  /** Tells apart threads that have said the same, up to and with this reply. */
  String variant(Message reply) {
    Stream<String> ids = ((Message.Assistant) reply).calls().stream().map(ToolCall::id);
    return HistoryKeys.hash(
        Stream.concat(Stream.of(setup.instructions(), Json.write(sender.context())), ids).toList());
  }

  private static ClientSetup forAgent(CallerRequest request) {
    Overrides given = request.overrides();
    ObjectNode settings =
        given
            .fields()
            .deepCopy()
            .without(List.of("metadata", "user", "safety_identifier", "prompt_cache_key"));
    Fields fields =
        new Fields(inChatTerms(new Overrides(null, given.api(), settings, List.of(), null)), "");
    if (!given.choosesTool()) {
      fields.skip("tool_choice");
    }
    JsonNode output = schemaOf(fields.take("response_format"));
    ObjectNode sampling = fields.rest().deepCopy().retain(SAMPLING);
    SAMPLING.forEach(fields::skip);
    if (!fields.rest().isEmpty()) {
      throw Refusal.invalid(
          "An agent chooses this itself, so leave it out: "
              + Excerpt.of(
                  fields.rest().propertyStream().map(Map.Entry::getKey).collect(joining(", ")), 300)
              + ".");
    }
    Overrides overrides =
        new Overrides(null, Overrides.Api.CHAT, sampling, given.strictTools(), null);
    return new ClientSetup(
        request.instructions(), request.tools(), output, request.replyTokens(), overrides);
  }

  private static ObjectNode inChatTerms(Overrides overrides) {
    try {
      return overrides.fieldsFor(Overrides.Api.CHAT);
    } catch (ModelFailure untranslatable) {
      throw Refusal.invalid(String.valueOf(untranslatable.getMessage()));
    }
  }

  private static @Nullable JsonNode schemaOf(JsonNode format) {
    JsonNode schema = format.at("/json_schema/schema");
    String type = format.path("type").asText("text");
    if (type.equals("json_schema") && schema.isObject()) {
      return schema;
    }
    if (!type.equals("text") && !type.equals("json_object")) {
      throw Refusal.invalid(
          "The answer's format is text, json_object, or json_schema with a schema.");
    }
    return type.equals("text") ? null : Json.object().put("type", "object");
  }
}
