package dev.pleat.api.gateway;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.ToolCall;
import dev.pleat.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Puts a caller's messages in one form, whichever API they came by: no empty message, no speaker
 * twice in a row, and after each reply one result for each of its calls, in their order.
 */
final class Tidying {
  private static final String NO_RESULT = "The caller gave no result for this call.";

  private final List<Message> tidy = new ArrayList<>();

  private Tidying() {}

  static List<Message> of(List<Message> messages) {
    Tidying tidying = new Tidying();
    List<Message.Assistant> reply = new ArrayList<>();
    List<Message> after = new ArrayList<>();
    for (Message message : messages.stream().filter(Tidying::saysSomething).toList()) {
      if (message instanceof Message.Assistant part) {
        if (!after.isEmpty()) {
          tidying.add(reply, after);
          reply.clear();
          after.clear();
        }
        reply.add(part);
      } else {
        after.add(message);
      }
    }
    if (after.isEmpty()) {
      throw Refusal.invalid(
          "The messages must end with one of the user's, or with a tool's result. Pleat does not continue an assistant's message.");
    }
    tidying.add(reply, after);
    return tidying.tidy;
  }

  /** Adds a reply, which may have come in parts or be absent, and all that follows it. */
  private void add(List<Message.Assistant> reply, List<Message> after) {
    List<ToolCall> calls = reply.stream().flatMap(part -> part.calls().stream()).toList();
    if (!reply.isEmpty()) {
      tidy.add(new Message.Assistant(joined(reply.stream().map(Message::text)), calls, null));
    }
    List<Message> left = new ArrayList<>(after);
    Set<String> ids = calls.stream().map(ToolCall::id).collect(toSet());
    for (ToolCall call : calls) {
      // A caller that rewrites ids may rewrite only one side of a pair.
      tidy.add(
          take(left, call.id()::equals)
              .or(() -> take(left, id -> !ids.contains(id)))
              .orElseGet(() -> new Message.ToolResult(call.id(), call.name(), NO_RESULT, true)));
    }
    if (!left.isEmpty()) {
      tidy.add(
          new Message.User(
              joined(left.stream().map(Tidying::asSaid)),
              left.stream().flatMap(message -> message.media().stream()).toList()));
    }
    if (tidy.stream()
        .skip(Math.max(0, tidy.size() - calls.size() - 1))
        .anyMatch(message -> message.media().size() > Media.MOST_FILES)) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE, "A message can have at most " + Media.MOST_FILES + " files.");
    }
  }

  private static Optional<Message> take(List<Message> messages, Predicate<String> callId) {
    for (int i = 0; i < messages.size(); i++) {
      if (messages.get(i) instanceof Message.ToolResult result && callId.test(result.callId())) {
        return Optional.of(messages.remove(i));
      }
    }
    return Optional.empty();
  }

  /** A result whose call was trimmed away would be refused by the provider. */
  private static String asSaid(Message message) {
    return message instanceof Message.ToolResult
        ? "[The result of an earlier tool call]\n" + message.text()
        : message.text();
  }

  private static String joined(Stream<String> texts) {
    return texts.filter(text -> !text.isBlank()).collect(joining("\n\n"));
  }

  private static boolean saysSomething(Message message) {
    return message instanceof Message.ToolResult
        || !message.text().isBlank()
        || !message.media().isEmpty()
        || (message instanceof Message.Assistant reply && !reply.calls().isEmpty());
  }
}
