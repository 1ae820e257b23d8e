package dev.pleat.agent.workspace;

import static java.util.stream.Collectors.summingLong;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.async.Capacity;
import dev.pleat.async.OneAtATime;
import dev.pleat.json.Json;
import dev.pleat.rule.Situation;
import dev.pleat.thread.CallsElsewhere;
import dev.pleat.thread.CallsMade;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The calls that a thread has made, for its rules. The log is read only when a rule asks, and then
 * only from where the last reading ended. A thread and its sub-agents share one of these.
 */
public final class CallHistory {
  private static final long MOST_RESULT_BYTES = 10_000_000;

  private final ThreadLog log;
  private final String threadId;
  private final OneAtATime deciding = new OneAtATime();
  private final CallsMade made = new CallsMade();
  private long position;

  public CallHistory(ThreadLog log, String threadId) {
    this.log = log;
    this.threadId = threadId;
  }

  /**
   * Runs work that decides calls and logs their start. Sub-agents work side by side, and must not
   * each pass a limit by the same count.
   */
  public Uni<Void> exclusively(Supplier<Uni<Void>> work) {
    return deciding.run(work);
  }

  /**
   * The calls of some tools: those of the thread's other branches, then its own, oldest first. Call
   * only inside {@link #exclusively}.
   *
   * @param withResults the tools whose results are wanted too
   * @param room holds those results. If they are too large together, this fails with {@link
   *     Refusal}.
   * @param except handles of calls that a crash has sent back to be decided again
   */
  public Uni<List<Situation.Earlier>> of(
      Set<String> tools,
      Set<String> withResults,
      Capacity.Claim room,
      Set<String> except,
      Predicate<String> unrepeatable) {
    if (tools.isEmpty()) {
      return Uni.createFrom().item(List.of());
    }
    return log.callsElsewhere(threadId, unrepeatable)
        .chain(
            elsewhere ->
                own(tools, withResults, room, except)
                    .map(own -> Stream.concat(madeIn(elsewhere, tools), own.stream()).toList()));
  }

  private static Stream<Situation.Earlier> madeIn(CallsElsewhere elsewhere, Set<String> tools) {
    return elsewhere.all().stream()
        .filter(call -> tools.contains(call.tool()) && call.status().mayHaveTakenEffect())
        .map(
            call ->
                new Situation.Earlier(
                    call.tool(),
                    Json.parse(call.arguments()).orElseThrow(),
                    call.status() == Result.Status.OK ? value(call.result()) : NullNode.instance));
  }

  private static JsonNode value(String result) {
    return Json.parse(result).orElseGet(() -> TextNode.valueOf(result));
  }

  private Uni<List<Situation.Earlier>> own(
      Set<String> tools, Set<String> withResults, Capacity.Claim room, Set<String> except) {
    Multi<CallsMade.Call> wanted =
        Multi.createFrom()
            .items(() -> made.all().stream())
            .filter(call -> tools.contains(call.tool()) && !except.contains(call.handle()));
    Predicate<CallsMade.Call> withResult =
        call -> call.answered() && withResults.contains(call.tool());
    return log.entries(threadId, position)
        .invoke(this::take)
        .onItem()
        .ignoreAsUni()
        .chain(() -> makeRoom(wanted.filter(withResult), room))
        .onItem()
        .transformToMulti(granted -> wanted)
        .onItem()
        .transformToUniAndConcatenate(call -> earlier(call, withResult.test(call)))
        .collect()
        .asList();
  }

  private Uni<Void> makeRoom(Multi<CallsMade.Call> calls, Capacity.Claim room) {
    return calls
        .onItem()
        .transformToUniAndConcatenate(call -> log.store().resultSize(threadId, call.handle()))
        .collect()
        .with(summingLong(size -> size.orElse(0)))
        .chain(
            bytes -> {
              if (bytes > MOST_RESULT_BYTES) {
                throw new Refusal(
                    Refusal.Kind.TOO_LARGE, "the earlier results that it reads are over 10 MB");
              }
              return room.take(bytes);
            });
  }

  private void take(Entry entry) {
    made.take(entry);
    position = entry.position();
  }

  private Uni<Situation.Earlier> earlier(CallsMade.Call call, boolean withResult) {
    Uni<Optional<String>> stored =
        withResult
            ? log.store()
                .result(threadId, call.handle())
                .emitOn(Infrastructure.getDefaultWorkerPool())
            : Uni.createFrom().item(Optional.empty());
    return stored
        .map(found -> found.map(CallHistory::value).orElse(NullNode.instance))
        .map(
            result ->
                new Situation.Earlier(
                    call.tool(), Json.parse(call.arguments()).orElseThrow(), result));
  }
}
