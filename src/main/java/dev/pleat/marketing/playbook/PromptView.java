package dev.pleat.marketing.playbook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.json.Tables;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A prompt, read the way a playbook needs it. */
final class PromptView {
  private final Prompt prompt;
  private final Request request;
  private final boolean answering;
  private final Map<PlannedCall, Message.ToolResult> results = new LinkedHashMap<>();

  /** The job in hand is the last message, or the request whose question that message answers. */
  PromptView(Prompt prompt) {
    this.prompt = prompt;
    List<Message> messages = prompt.messages();
    Deque<String> answers = new ArrayDeque<>();
    int start = lastRequestBefore(messages.size());
    while (answersAQuestion(start)) {
      answers.addFirst(messages.get(start).text());
      start = lastRequestBefore(start);
    }
    this.request =
        wasRejectedInThisTurn() && !note(Revision.ASKED_FOR).isEmpty()
            ? new Request(note(Revision.ASKED_FOR), List.of())
            : new Request(messages.get(start).text(), List.copyOf(answers));
    this.answering = !answers.isEmpty();
    Map<String, PlannedCall> calls = new HashMap<>();
    Map<String, String> written = new HashMap<>();
    for (int index = 0; index < messages.size(); index++) {
      Message message = messages.get(index);
      if (message instanceof Message.Assistant reply) {
        for (ToolCall call : reply.calls()) {
          calls.put(
              call.id(),
              new PlannedCall(call.name(), Json.read(call.arguments(), ObjectNode.class)));
        }
      } else if (message instanceof Message.ToolResult result) {
        PlannedCall call = requireNonNull(calls.get(result.callId()));
        String text =
            result.text().startsWith("[Exactly the same")
                ? written.getOrDefault(call.tool(), "")
                : result.text();
        written.put(call.tool(), text);
        if (index > start) {
          results.put(
              call, new Message.ToolResult(result.callId(), result.tool(), text, result.failed()));
        }
      }
    }
  }

  private boolean wasRejectedInThisTurn() {
    return section("Mission log")
        .lines()
        .filter(
            line ->
                line.matches(
                    "- (launch_campaign .*: rejected by|Answered request|Left unfinished).*"))
        .reduce((earlier, later) -> later)
        .filter(line -> line.startsWith("- launch_campaign"))
        .isPresent();
  }

  private int lastRequestBefore(int end) {
    int index = end - 1;
    while (index > 0 && !(prompt.messages().get(index) instanceof Message.User)) {
      index--;
    }
    return index;
  }

  private boolean answersAQuestion(int index) {
    List<Message> messages = prompt.messages();
    return index > 0
        && messages.get(index - 1).text().startsWith(Audience.QUESTION)
        && new Request(messages.get(index).text(), List.of()).couldBeAnAnswer();
  }

  Request request() {
    return request;
  }

  String phase() {
    return firstMatch("(?m)^# Current phase: (\\S+)", prompt.system()).orElse("");
  }

  boolean hasPhase(String name) {
    return section("Phases").contains("\n- " + name + ":");
  }

  boolean offers(String tool) {
    return prompt.tools().stream().anyMatch(spec -> spec.name().equals(tool));
  }

  /** Whether this job chose the current phase, as opposed to finding itself in an earlier job's. */
  boolean isUnderWay() {
    return answering
        || section("Mission log")
            .lines()
            .filter(line -> line.matches("- (Finished phase|Answered request|Left unfinished).*"))
            .reduce((earlier, later) -> later)
            .filter(line -> line.startsWith("- Finished phase"))
            .isPresent();
  }

  /** The text under a heading of the system prompt. */
  String section(String heading) {
    return firstMatch("(?ms)^# " + heading + "$(.*?)(?=^# |\\z)", prompt.system()).orElse("");
  }

  String note(String key) {
    return firstMatch("(?m)^- " + key + ": (.*)", section("Notes")).orElse("");
  }

  /** The resource of one kind that is meant: the one the user names, else the one in a note. */
  Optional<String> meant(String prefix, String note) {
    return request.id(prefix).or(() -> idIn(prefix, note(note)));
  }

  static Optional<String> idIn(String prefix, String text) {
    return firstMatch("\\b(" + prefix + "-\\d+)", text);
  }

  /** An amount in the shop's currency. */
  String money(JsonNode amount) {
    String currency = firstMatch("Currency: ([A-Z]{3})\\.", section("Shop")).orElse("");
    return String.format(Locale.ROOT, "%,.2f %s", amount.decimalValue(), currency).strip();
  }

  static String count(JsonNode number) {
    return String.format(Locale.ROOT, "%,d", number.asLong());
  }

  /** The move that makes those of these calls that have no result yet, if there are any. */
  Optional<Move> want(String text, List<PlannedCall> calls) {
    List<PlannedCall> open = calls.stream().filter(call -> !results.containsKey(call)).toList();
    return open.isEmpty() ? Optional.empty() : Optional.of(new Move(text, open));
  }

  /** The same, and once they have results, the move that gives up if one of them failed. */
  Optional<Move> need(String text, List<PlannedCall> calls) {
    return want(text, calls)
        .or(() -> calls.stream().filter(this::failed).findFirst().map(this::text).map(Move::stuck));
  }

  Optional<Move> need(String text, PlannedCall... calls) {
    return need(text, List.of(calls));
  }

  boolean failed(PlannedCall call) {
    return Optional.ofNullable(results.get(call)).filter(Message.ToolResult::failed).isPresent();
  }

  String text(PlannedCall call) {
    return Optional.ofNullable(results.get(call)).map(Message::text).orElse("");
  }

  /** A call's result, or an empty object if it is not JSON. */
  JsonNode json(PlannedCall call) {
    return Json.parse(text(call)).map(Tables::unpack).orElseGet(Json::object);
  }

  /** A handoff that succeeded leaves no trace, so one that shows was refused. */
  Optional<String> refusedHandoff() {
    return results.keySet().stream()
        .filter(call -> call.tool().equals("phase_handoff") && failed(call))
        .findFirst()
        .map(this::text);
  }

  static Optional<String> firstMatch(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().findFirst().map(found -> found.group(1));
  }
}
