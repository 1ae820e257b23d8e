package dev.pleat.thread;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the unrepeatable calls that a thread's relatives made and its own log lacks. A fork takes
 * back what was said, but not a refund that was paid.
 */
public final class CallsElsewhere {
  private final Family family;
  private final String threadId;
  private final long end;
  private final Predicate<String> unrepeatable;

  /** For each member, the calls that its replies asked for, by handle. */
  private final Map<String, Map<String, LoggedToolCall>> asked = new HashMap<>();

  private final Map<String, Event.OutsideCall> found = new LinkedHashMap<>();
  private final Set<String> own = new HashSet<>();
  private final Set<Event.OutsideCall> told = new HashSet<>();

  private CallsElsewhere(Family family, String threadId, long end, Predicate<String> unrepeatable) {
    this.family = family;
    this.threadId = threadId;
    this.end = end;
    this.unrepeatable = unrepeatable;
  }

  /**
   * Reads each entry of the family once.
   *
   * @param end the thread's own calls after this position count as made elsewhere
   * @param unrepeatable judges a tool whose call has no result yet
   */
  public static Uni<CallsElsewhere> read(
      ThreadLog log, Family family, String threadId, long end, Predicate<String> unrepeatable) {
    CallsElsewhere calls = new CallsElsewhere(family, threadId, end, unrepeatable);
    if (end == Long.MAX_VALUE && family.isAlone()) {
      return Uni.createFrom().item(calls);
    }
    return Multi.createFrom()
        .items(family.members().stream().sorted(Comparator.comparingLong(Family.Member::base)))
        .call(member -> calls.scan(member, log))
        .onItem()
        .ignoreAsUni()
        .replaceWith(calls);
  }

  public List<Event.OutsideCall> all() {
    return found.values().stream().filter(call -> !own.contains(call.id())).toList();
  }

  /** The event that tells the thread of those that it has not been told of, if there are any. */
  public Optional<Event> news() {
    List<Event.OutsideCall> untold = Lists.without(all(), told::contains);
    return untold.isEmpty() ? Optional.empty() : Optional.of(new Event.CalledElsewhere(untold));
  }

  private Uni<Void> scan(Family.Member member, ThreadLog log) {
    // A branch may begin between a reply and its calls.
    Map<String, LoggedToolCall> calls =
        new HashMap<>(asked.getOrDefault(member.parent(), Map.of()));
    asked.put(member.id(), calls);
    Map<String, Event.OutsideCall> running = new LinkedHashMap<>();
    return log.entries(member.id(), member.base())
        .invoke(entry -> take(entry, isOwn(member, entry), calls, running))
        .onItem()
        .ignoreAsUni()
        .invoke(
            () ->
                running.values().stream()
                    .filter(call -> unrepeatable.test(call.tool()))
                    .forEach(this::add));
  }

  private boolean isOwn(Family.Member member, Entry entry) {
    return entry.position() <= end && family.holder(threadId, entry.position()).equals(member);
  }

  private void take(
      Entry entry,
      boolean isOwn,
      Map<String, LoggedToolCall> calls,
      Map<String, Event.OutsideCall> running) {
    Event event = entry.innermost();
    if (event instanceof Event.Replied reply) {
      reply.calls().forEach(call -> calls.put(call.handle(), call));
    } else if (event instanceof Event.ApprovalAnswered answered) {
      answered.decisions().stream()
          .filter(decision -> decision.editedArgs() != null)
          .forEach(
              decision ->
                  calls.computeIfPresent(
                      decision.handle(),
                      (handle, call) -> call.withArguments(String.valueOf(decision.editedArgs()))));
    } else if (event instanceof Event.ToolsStarted started) {
      for (String handle : started.handles()) {
        LoggedToolCall call = requireNonNull(calls.get(handle));
        String id = handle + "@" + entry.at();
        running.put(
            handle,
            new Event.OutsideCall(id, call.tool(), call.arguments(), Result.Status.UNKNOWN, ""));
        if (isOwn) {
          own.add(id);
        }
      }
    } else if (event instanceof Event.ToolFinished done) {
      Event.OutsideCall call = running.remove(done.result().handle());
      if (call != null && done.mission() != null) {
        String result = requireNonNullElse(done.plain(), done.result().view().text());
        add(
            new Event.OutsideCall(
                call.id(), call.tool(), call.arguments(), done.result().status(), result));
      }
    } else if (event instanceof Event.CalledElsewhere earlier) {
      earlier.calls().forEach(this::add);
      if (isOwn) {
        told.addAll(earlier.calls());
      }
    }
  }

  /** A known outcome replaces an unknown one. */
  private void add(Event.OutsideCall call) {
    found.merge(
        call.id(), call, (old, fresh) -> old.status() == Result.Status.UNKNOWN ? fresh : old);
  }
}
