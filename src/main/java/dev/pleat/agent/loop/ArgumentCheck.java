package dev.pleat.agent.loop;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaException;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.PathType;
import com.networknt.schema.SchemaValidatorsConfig;
import com.networknt.schema.SpecVersion;
import com.networknt.schema.ValidationMessage;
import com.networknt.schema.regex.RegularExpression;
import com.networknt.schema.resource.AllowSchemaLoader;
import dev.pleat.context.Replies;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.text.TimedText;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.tool.Refusal;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Checks a call's arguments against its tool's schema. */
final class ArgumentCheck {
  private static final int MOST_PROBLEMS = 5;

  private final String tool;
  private final JsonSchema schema;

  ArgumentCheck(ToolSpec tool) {
    this.tool = tool.name();
    this.schema = compile(tool.parameters());
  }

  static JsonSchema compile(JsonNode definition) {
    // A schema can come from another server, and must not make Pleat fetch anything.
    AllowSchemaLoader bundledOnly =
        new AllowSchemaLoader(address -> address.toString().startsWith("classpath:"));
    JsonSchemaFactory factory =
        JsonSchemaFactory.getInstance(
            SpecVersion.VersionFlag.V202012,
            builder -> builder.schemaLoaders(loaders -> loaders.add(bundledOnly)));
    SchemaValidatorsConfig config =
        SchemaValidatorsConfig.builder()
            .locale(Locale.ENGLISH)
            .pathType(PathType.JSON_PATH)
            .regularExpressionFactory(ArgumentCheck::timedPattern)
            // Preloading takes exponential time where definitions refer to each other.
            .preloadJsonSchema(false)
            .build();
    return factory.getSchema(definition, config);
  }

  /** A caller of the gateway writes its own schemas, and a pattern can take exponential time. */
  private static RegularExpression timedPattern(String source) {
    Pattern pattern = Pattern.compile(source);
    Supplier<RuntimeException> tooCostly =
        () -> new JsonSchemaException("the pattern " + source + " is too costly to match");
    return text -> {
      try {
        return pattern.matcher(new TimedText(Duration.ofSeconds(1), tooCostly).of(text)).find();
      } catch (StackOverflowError tooDeep) {
        throw tooCostly.get();
      }
    };
  }

  /** The first few problems, or empty text if there are none. */
  static String describe(Set<ValidationMessage> problems) {
    return problems.stream()
        .limit(MOST_PROBLEMS)
        .map(problem -> Excerpt.of(problem.getMessage(), 300))
        .collect(joining("; "));
  }

  /** The arguments to run a call with, or a refusal that says what is wrong with them. */
  JsonNode of(LoggedToolCall call) {
    if (call.cut()) {
      throw Refusal.invalid(
          "Your reply reached its token limit in this call, so it was not run. Send shorter arguments.");
    }
    JsonNode arguments =
        Replies.arguments(call.arguments())
            .orElseThrow(
                () ->
                    Refusal.invalid(
                        "The arguments are not a valid JSON object, so the tool was not run. You sent: "
                            + Excerpt.of(call.arguments(), 200)));
    return of(arguments);
  }

  JsonNode of(JsonNode arguments) {
    if (problems(arguments).isEmpty()) {
      return arguments;
    }
    // Models write null for an argument that they mean to leave out.
    JsonNode trimmed = withoutNulls(arguments.deepCopy());
    Set<ValidationMessage> problems = problems(trimmed);
    if (problems.isEmpty()) {
      return trimmed;
    }
    throw Refusal.invalid("Invalid arguments, so " + tool + " was not run: " + describe(problems));
  }

  private Set<ValidationMessage> problems(JsonNode arguments) {
    try {
      return schema.validate(arguments);
    } catch (JsonSchemaException broken) {
      throw Refusal.invalid(
          "This tool's schema is broken, so it cannot be called: "
              + Excerpt.of(String.valueOf(broken.getMessage()), 300));
    }
  }

  private static JsonNode withoutNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.removeNulls();
    }
    node.forEach(ArgumentCheck::withoutNulls);
    return node;
  }
}
