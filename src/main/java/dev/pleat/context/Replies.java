package dev.pleat.context;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Event;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.Spend;
import dev.pleat.thread.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns a model's reply into the event that logs it, with a form that later prompts can carry. */
public final class Replies {
  private static final Pattern USABLE_ID = Pattern.compile("[\\w.:-]{1,64}");

  private static final int LONGEST_KEPT_VALUE = 200;

  private Replies() {}

  /**
   * The event for a reply, with the whole reply to be stored if its form is less than that.
   *
   * @param handle where the whole is to be stored
   */
  public record Logged(Event.Replied event, String handle, Optional<String> whole) {}

  /**
   * Logs the reply to the attempt in progress.
   *
   * @param reasoning what the user can read of its reasoning
   * @param prefix goes before every handle, to keep a sub-agent's apart from its parent's
   */
  public static Logged log(
      Reply reply, String reasoning, Spend spend, ThreadState state, String prefix, Shares shares) {
    return logAs(
        prefix + "a" + state.counts().calls(), reply, reasoning, spend, state, prefix, shares);
  }

  /** The same, with the handle under which the whole is to be stored. */
  public static Logged logAs(
      String handle,
      Reply reply,
      String reasoning,
      Spend spend,
      ThreadState state,
      String prefix,
      Shares shares) {
    List<LoggedToolCall> calls = calls(reply, state, prefix, shares.batch());
    List<ToolCall> wellFormed = wellFormed(reply.calls(), calls, state);
    Message.Assistant full = new Message.Assistant(reply.text(), wellFormed, reply.opaque());
    int limit = new Room(state, shares).reply();
    Message.Assistant shown =
        calls.size() == reply.calls().size() && Tokens.of(full) <= limit
            ? full
            : reduced(reply, wellFormed, handle, limit);
    boolean lost = !shown.text().equals(reply.text()) || !shown.calls().equals(wellFormed);
    String messageId = requireNonNull(state.activeTurn().attempt());
    List<LoggedToolCall> run = List.copyOf(calls.subList(0, shown.calls().size()));
    Event.Replied event =
        new Event.Replied(
            messageId,
            reply.text(),
            run,
            shown,
            Tokens.of(shown) + reasoningTokens(reply, full),
            spend,
            lost,
            reasoning.isEmpty() ? null : reasoning);
    return new Logged(event, handle, lost ? Optional.of(whole(reply)) : Optional.empty());
  }

  /** The arguments as an object, if they are one. None at all means an empty one. */
  public static Optional<JsonNode> arguments(String text) {
    return text.isBlank()
        ? Optional.of(Json.object())
        : Json.parse(text).filter(JsonNode::isObject);
  }

  private static List<LoggedToolCall> calls(
      Reply reply, ThreadState state, String prefix, int most) {
    Set<Long> recent = new HashSet<>(state.counts().recent());
    List<LoggedToolCall> calls = new ArrayList<>();
    for (ToolCall call : reply.calls().subList(0, Math.min(most, reply.calls().size()))) {
      String handle = prefix + "r" + (state.counts().toolCalls() + calls.size() + 1);
      String arguments = call.arguments().isBlank() ? "{}" : call.arguments();
      long fingerprint = Digest.ofCall(call.name(), arguments);
      boolean cut = reply.truncated() && calls.size() == reply.calls().size() - 1;
      calls.add(
          new LoggedToolCall(
              handle,
              Excerpt.of(call.name(), 128),
              arguments,
              fingerprint,
              !recent.add(fingerprint),
              cut));
    }
    return calls;
  }

  /** The calls with ids, names and arguments that no provider will refuse when they come back. */
  private static List<ToolCall> wellFormed(
      List<ToolCall> sent, List<LoggedToolCall> calls, ThreadState state) {
    Set<String> ids = new HashSet<>();
    state
        .transcript()
        .steps()
        .forEach(step -> step.message().calls().forEach(call -> ids.add(call.id())));
    List<ToolCall> formed = new ArrayList<>();
    for (LoggedToolCall call : calls) {
      String id = sent.get(formed.size()).id();
      if (!USABLE_ID.matcher(id).matches() || !ids.add(id)) {
        id = "pleat_" + call.handle().replace('.', '_');
      }
      String name =
          call.tool().isEmpty()
              ? "unnamed"
              : Excerpt.prefix(call.tool().replaceAll("[^\\w-]", "_"), 64);
      formed.add(
          new ToolCall(
              id, name, arguments(call.arguments()).isPresent() ? call.arguments() : "{}"));
    }
    return formed;
  }

  /**
   * What the reply's reasoning costs when it is sent back. Its stored form says nothing of that.
   */
  private static int reasoningTokens(Reply reply, Message.Assistant visible) {
    Usage usage = reply.usage();
    if (reply.opaque() == null || usage == null) {
      return 0;
    }
    return usage.reasoning() > 0
        ? usage.reasoning()
        : Math.max(0, usage.output() - Tokens.of(visible));
  }

  /** The arguments with each long value replaced by a marker. Short ones, such as a path, stay. */
  private static String withoutLongValues(String arguments, String handle) {
    String marker = "[Too long to show again. Stored as " + handle + ".]";
    ObjectNode shown = Json.object();
    arguments(arguments)
        .orElseThrow()
        .forEachEntry(
            (name, value) ->
                shown.set(
                    name,
                    value.toString().length() > LONGEST_KEPT_VALUE
                        ? TextNode.valueOf(marker)
                        : value));
    String text = shown.toString();
    return text.length() <= 4 * LONGEST_KEPT_VALUE
        ? text
        : Json.object().put("_omitted", marker).toString();
  }

  /** Gives up long text and arguments first, and whole calls last. Reasoning always stays. */
  private static Message.Assistant reduced(
      Reply reply, List<ToolCall> calls, String handle, int tokens) {
    if (calls.isEmpty()) {
      return new Message.Assistant(
          TextViews.headAndTail(reply.text(), handle, tokens - Tokens.FRAMING), calls, null);
    }
    for (int count = calls.size(); ; count--) {
      String text = Tokens.clip(reply.text(), tokens / 4, Views.cutMarker(handle));
      if (count < reply.calls().size()) {
        text +=
            "\n[Only the first %d of %d calls were run. Make the others again.]"
                .formatted(count, reply.calls().size());
      }
      List<ToolCall> kept = new ArrayList<>(calls.subList(0, count));
      List<ToolCall> longestFirst =
          kept.stream()
              .sorted(Comparator.comparingInt(call -> -call.arguments().length()))
              .toList();
      Message.Assistant message =
          new Message.Assistant(text.strip(), List.copyOf(kept), reply.opaque());
      for (ToolCall call : longestFirst) {
        String stub = withoutLongValues(call.arguments(), handle);
        if (call.arguments().length() > stub.length() && Tokens.of(message) > tokens) {
          kept.set(kept.indexOf(call), new ToolCall(call.id(), call.name(), stub));
          message = new Message.Assistant(text.strip(), List.copyOf(kept), reply.opaque());
        }
      }
      if (count == 1 || Tokens.of(message) <= tokens) {
        return message;
      }
    }
  }

  private static String whole(Reply reply) {
    return reply.calls().isEmpty()
        ? reply.text()
        : Json.write(Map.of("text", reply.text(), "calls", reply.calls()));
  }
}
