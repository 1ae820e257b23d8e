package dev.pleat.agent.workspace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.async.OneAtATime;
import dev.pleat.json.Json;
import dev.pleat.rule.Situation;
import dev.pleat.thread.CallsElsewhere;
import dev.pleat.thread.CallsMade;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadLog;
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
   * @param except handles of calls that a crash has sent back to be decided again
   */
  public Uni<List<Situation.Earlier>> of(
      Set<String> tools,
      Set<String> withResults,
      Set<String> except,
      Predicate<String> unrepeatable) {
    if (tools.isEmpty()) {
      return Uni.createFrom().item(List.of());
    }
    return log.callsElsewhere(threadId, unrepeatable)
        .chain(
            elsewhere ->
                own(tools, withResults, except)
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
      Set<String> tools, Set<String> withResults, Set<String> except) {
    return log.entries(threadId, position)
        .invoke(this::take)
        .onItem()
        .ignoreAsUni()
        .onItem()
        .transformToMulti(read -> Multi.createFrom().iterable(made.all()))
        .filter(call -> tools.contains(call.tool()) && !except.contains(call.handle()))
        .onItem()
        .transformToUniAndConcatenate(call -> earlier(call, withResults.contains(call.tool())))
        .collect()
        .asList();
  }

  private void take(Entry entry) {
    made.take(entry);
    position = entry.position();
  }

  private Uni<Situation.Earlier> earlier(CallsMade.Call call, boolean withResult) {
    Uni<Optional<String>> stored =
        withResult && call.answered()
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
