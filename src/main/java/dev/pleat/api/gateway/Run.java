package dev.pleat.api.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pleat.agent.live.LiveReply;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.context.Tokens;
import dev.pleat.model.ToolCall;
import dev.pleat.model.Usage;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.LoggedToolCall;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads, from a thread's entries in order, what became of one request. */
final class Run {
  private static final String BETWEEN_REPLIES = "\n\n";

  /** Hears the answer as it grows. */
  interface Listener {
    Listener NOBODY = new Listener() {};

    default void reasoning(String piece) {}

    default void text(String piece) {}
  }

  private final boolean narrated;
  private final boolean relayed;
  private final Listener listener;
  private final StringBuilder reasoning = new StringBuilder();
  private final StringBuilder text = new StringBuilder();
  private long position;
  private boolean begun;
  private volatile boolean inReply;

  /** How much of the reply in flight has been passed on. */
  private int reasoningChars;

  private int textChars;

  private int promptTokens;
  private int providerStatus;
  private Usage usage = new Usage(0, 0, 0, 0);
  private Event.@Nullable Replied reply;
  private @Nullable Event end;

  /** A run that is relayed is a caller's own, and not an agent's: its reasoning is passed on. */
  Run(RunId id, boolean relayed, Listener listener) {
    this.narrated = id.narrated();
    this.position = id.after();
    this.relayed = relayed;
    this.listener = listener;
  }

  /** That of the last entry taken. */
  long position() {
    return position;
  }

  /** Whether the last entry began a reply whose pieces are wanted. */
  boolean inReply() {
    return inReply && narrated;
  }

  /** Whether no later entry belongs to it. */
  boolean over() {
    return end != null && !awaitsApproval();
  }

  /** Whether the thread has nothing more to do for it. */
  boolean turnEnded() {
    return end instanceof Event.TurnEnded || end instanceof Event.InputRefused;
  }

  boolean awaitsApproval() {
    return end instanceof Event.ApprovalAsked;
  }

  /** Takes the entry that follows the last, and ignores any other. */
  void take(Entry entry) {
    if (over() || entry.position() != position + 1) {
      return;
    }
    position = entry.position();
    Event event = entry.event();
    if (!begun) {
      // What comes before this is the caller's own history.
      begun = event instanceof Event.CaughtUp;
      end =
          event instanceof Event.InputRefused refused
                  && refused.code().equals(Input.History.MOVED_ON)
              ? event
              : null;
      return;
    }
    count(entry.innermost());
    inReply = event instanceof Event.CallStarted call && call.aside() == null;
    end =
        event instanceof Event.TurnEnded
                || event instanceof Event.HandedOver
                || event instanceof Event.ApprovalAsked
            ? event
            : awaitsApproval() && entry.run() == null ? end : null;
    if (event instanceof Event.Replied replied) {
      reply = replied;
      hear(LiveReply.of(requireNonNullElse(replied.reasoning(), ""), replied.text(), List.of()));
    } else if (event instanceof Event.CallFailed failed) {
      providerStatus = failed.status();
      // Text that has been sent cannot be taken back.
      end = textChars > 0 ? event : null;
    }
    reasoningChars = 0;
    textChars = 0;
  }

  /** Passes on what is new in the reply in flight. */
  void hear(LiveReply soFar) {
    LiveReply.Unread unread = soFar.after(reasoningChars, textChars, "no call", 0);
    if (relayed && text.isEmpty() && !unread.reasoning().isEmpty()) {
      String piece =
          (reasoningChars == 0 && !reasoning.isEmpty() ? BETWEEN_REPLIES : "") + unread.reasoning();
      reasoningChars += unread.reasoning().length();
      reasoning.append(piece);
      listener.reasoning(piece);
    }
    if (narrated && !unread.text().isEmpty()) {
      String piece = (textChars == 0 && !text.isEmpty() ? BETWEEN_REPLIES : "") + unread.text();
      textChars += unread.text().length();
      text.append(piece);
      listener.text(piece);
    }
  }

  /**
   * The answer of a run that has ended.
   *
   * @throws ApiError if it has none
   */
  Answer answer() {
    String said = narrated || reply == null ? text.toString() : reply.text();
    if (end instanceof Event.HandedOver handed) {
      List<LoggedToolCall> logged = requireNonNull(reply).calls();
      List<ToolCall> shown = reply.shown().calls();
      List<ToolCall> calls =
          IntStream.range(0, logged.size())
              .filter(i -> handed.handles().contains(logged.get(i).handle()))
              .mapToObj(
                  i ->
                      new ToolCall(
                          shown.get(i).id(), logged.get(i).tool(), logged.get(i).arguments()))
              .toList();
      return new Answer(
          reasoning.toString(), said, calls, relayed && logged.get(logged.size() - 1).cut(), usage);
    }
    if (end instanceof Event.TurnEnded ended
        && (ended.ending() == Event.Ending.ANSWERED || "reply_limit".equals(ended.code()))) {
      String answer = narrated ? said : requireNonNullElse(ended.output(), said);
      return new Answer(reasoning.toString(), answer, List.of(), ended.code() != null, usage);
    }
    throw failure();
  }

  private ApiError failure() {
    if (end instanceof Event.ApprovalAsked asked) {
      String questions =
          asked.questions().stream().map(Event.Question::message).collect(joining(" "));
      return new ApiError(
          409,
          ApiError.APPROVAL,
          "The agent is waiting for a person's approval: "
              + questions
              + " Once that is answered, send this request again.");
    }
    if (end instanceof Event.InputRefused refused) {
      return new ApiError(409, null, refused.message());
    }
    if (end instanceof Event.CallFailed failed) {
      return new ApiError(502, "model_failed", failed.reason());
    }
    Event.TurnEnded ended = (Event.TurnEnded) requireNonNull(end);
    String code = requireNonNullElse(ended.code(), "cancelled");
    String message = requireNonNullElse(ended.message(), "The turn was stopped.");
    return switch (code) {
      case "cancelled" -> new ApiError(409, code, message);
      case "context_overflow" -> new ApiError(400, "context_length_exceeded", message);
      case Oversight.LIMIT_CODE -> new ApiError(429, code, message);
      // The provider's refusal of the server's key is no fault of the caller's.
      case "model_failed" ->
          new ApiError(
              Set.of(400, 404, 422, 429, 503, 529).contains(providerStatus) ? providerStatus : 502,
              code,
              message);
      default -> new ApiError(500, code, message);
    };
  }

  /** Adds up the provider's counts, and Pleat's own where it gave none. */
  private void count(Event event) {
    if (event instanceof Event.CallStarted call) {
      promptTokens = call.tokens().total();
    } else if (event instanceof Event.Replied replied) {
      add(
          requireNonNullElse(
              replied.spend().usage(), new Usage(promptTokens, 0, 0, replied.tokens())));
    } else if (event instanceof Event.Summarised summary) {
      add(
          requireNonNullElse(
              summary.spend().usage(),
              new Usage(promptTokens, 0, 0, Tokens.count(summary.text()))));
    } else if (event instanceof Event.CallFailed failed
        && failed.spend() != null
        && failed.spend().usage() != null) {
      add(failed.spend().usage());
    }
  }

  private void add(Usage more) {
    usage =
        new Usage(
            usage.input() + more.input(),
            usage.cached() + more.cached(),
            usage.cacheWritten() + more.cacheWritten(),
            usage.output() + more.output(),
            usage.reasoning() + more.reasoning());
  }
}
