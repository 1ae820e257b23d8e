package dev.pleat.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Budget;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Looks at prompts from outside, with a token count that owes nothing to the engine's. */
public final class Prompts {
  private static final Encoding ENCODING =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.CL100K_BASE);

  /** A thread's prompts repeat most of their messages, so each text is counted once. */
  private static final Map<String, Integer> COUNTS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Prompts() {}

  /** Everything in a prompt but its tools. */
  public static String text(Prompt prompt) {
    return prompt.system()
        + "\n"
        + prompt.messages().stream().flatMap(Prompts::parts).collect(joining("\n"));
  }

  public static List<String> tools(Prompt prompt) {
    return prompt.tools().stream().map(ToolSpec::name).toList();
  }

  public static List<Message.ToolResult> results(Prompt prompt) {
    return prompt.messages().stream()
        .filter(Message.ToolResult.class::isInstance)
        .map(Message.ToolResult.class::cast)
        .toList();
  }

  public static List<Media> media(Prompt prompt) {
    return prompt.messages().stream().flatMap(message -> message.media().stream()).toList();
  }

  public static int tokens(String text) {
    return COUNTS.computeIfAbsent(text, ENCODING::countTokensOrdinary);
  }

  public static int tokens(Prompt prompt) {
    return tokens(prompt.system())
        + tokens(Json.write(prompt.tools()))
        + tokens(prompt, message -> true);
  }

  /**
   * The prompt is within its budget, and each fixed region within its cap. Results of the tool
   * named {@code document} count as documents.
   */
  public static void assertWithin(Budget budget, Prompt prompt) {
    Predicate<Message> document =
        message ->
            message instanceof Message.ToolResult result
                && result.tool().equals("document")
                && !result.failed();
    ToIntFunction<Budget.Region> cap =
        region -> budget.lends(region) ? budget.total() : budget.of(region);
    assertThat(tokens(prompt)).as("total").isLessThanOrEqualTo(budget.total());
    assertThat(tokens(prompt.system()))
        .as("system and memory")
        .isLessThanOrEqualTo(cap.applyAsInt(Budget.Region.SYSTEM) + budget.memory());
    assertThat(tokens(Json.write(prompt.tools()))).as("tools").isLessThanOrEqualTo(budget.tools());
    assertThat(tokens(prompt, message -> !(message instanceof Message.ToolResult)))
        .as("conversation")
        .isLessThanOrEqualTo(cap.applyAsInt(Budget.Region.CONVERSATION));
    assertThat(tokens(prompt, document.negate().and(Message.ToolResult.class::isInstance)))
        .as("tool results")
        .isLessThanOrEqualTo(cap.applyAsInt(Budget.Region.TOOL_RESULTS));
    assertThat(tokens(prompt, document))
        .as("documents")
        .isLessThanOrEqualTo(cap.applyAsInt(Budget.Region.DOCUMENTS));
  }

  /** The speakers alternate, and each call is followed by its result. */
  public static void assertWellFormed(Prompt prompt) {
    Deque<String> open = new ArrayDeque<>();
    Set<String> ids = new HashSet<>();
    Message previous = null;
    assertThat(prompt.system()).isNotBlank();
    assertThat(prompt.messages().get(0)).isInstanceOf(Message.User.class);
    for (Message message : prompt.messages()) {
      if (message instanceof Message.ToolResult result) {
        assertThat(result.callId()).isEqualTo(open.poll());
      } else {
        assertThat(open).as("calls with no result").isEmpty();
        assertThat(message.getClass().isInstance(previous)).as("the same speaker twice").isFalse();
      }
      if (message instanceof Message.Assistant reply) {
        for (ToolCall call : reply.calls()) {
          assertThat(ids.add(call.id())).as("a new id").isTrue();
          assertThat(Json.parse(call.arguments()).filter(JsonNode::isObject)).isPresent();
          open.add(call.id());
        }
      }
      previous = message;
    }
    assertThat(open).isEmpty();
    assertThat(previous).isNotInstanceOf(Message.Assistant.class);
  }

  private static int tokens(Prompt prompt, Predicate<Message> which) {
    return prompt.messages().stream()
        .filter(which)
        .mapToInt(
            message ->
                parts(message).mapToInt(Prompts::tokens).sum()
                    + message.media().stream().mapToInt(Media::tokens).sum())
        .sum();
  }

  private static Stream<String> parts(Message message) {
    if (!(message instanceof Message.Assistant reply)) {
      return Stream.of(message.text());
    }
    Stream<String> calls =
        reply.calls().stream().flatMap(call -> Stream.of(call.name(), call.arguments()));
    return Stream.concat(Stream.of(reply.text()), calls);
  }
}
