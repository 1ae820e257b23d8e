package dev.pleat.agent;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.agent.builtin.QueryResult;
import dev.pleat.agent.builtin.Recall;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.context.Projection;
import dev.pleat.context.Replay;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Memory;
import dev.pleat.thread.MissionLine;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Agent;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The engine's seven promises, over generated threads. Set {@code -Dpleat.seeds} for more of them.
 */
class PromisesTest {
  private static List<GeneratedThread> threads;

  /**
   * A call of the agent's own, with the state that it was made from and the events since the last.
   */
  private record Moment(ThreadState state, Prompt prompt, List<Event> since) {}

  /** Side by side, since each thread spends much of its time waiting for its store. */
  @BeforeAll
  static void generate() {
    threads =
        IntStream.rangeClosed(1, Integer.getInteger("pleat.seeds", 9))
            .parallel()
            .mapToObj(GeneratedThread::new)
            .toList();
  }

  static List<GeneratedThread> threads() {
    return threads;
  }

  private static List<Moment> calls(GeneratedThread thread) {
    List<Moment> calls = new ArrayList<>();
    List<Event> since = new ArrayList<>();
    ThreadState state = ThreadState.EMPTY;
    for (Entry entry : thread.entries) {
      state = state.after(entry);
      since.add(entry.event());
      if (entry.event() instanceof Event.CallStarted started && started.aside() == null) {
        calls.add(new Moment(state, Projection.of(state), List.copyOf(since)));
        since.clear();
      }
    }
    return calls;
  }

  private static boolean changedInMidTurn(Moment call, Predicate<Constraints> how) {
    return call.since().stream().noneMatch(Event.TurnStarted.class::isInstance)
        && call.since().stream()
            .anyMatch(
                event ->
                    event instanceof Event.ConstraintsChanged changed
                        && how.test(changed.constraints()));
  }

  @Test
  void theThreadsMixEverythingAndHitNoFault() {
    List<Event> events =
        threads.stream().flatMap(thread -> thread.entries.stream()).map(Entry::event).toList();
    Set<Class<?>> kinds =
        events.stream().map(Object::getClass).collect(Collectors.<Class<?>>toSet());

    assertThat(kinds)
        .contains(
            Event.Folded.class,
            Event.Compacted.class,
            Event.Summarised.class,
            Event.Shrunk.class,
            Event.ApprovalAnswered.class,
            Event.Recovered.class,
            Event.Delegated.class,
            Event.ConstraintsChanged.class);
    assertThat(threads.stream().flatMap(thread -> calls(thread).stream()))
        .anyMatch(
            call ->
                changedInMidTurn(
                    call,
                    rules ->
                        rules.pinned().stream().anyMatch(rule -> rule.quote().startsWith("Aside"))))
        .anyMatch(call -> changedInMidTurn(call, rules -> !rules.lifted().isEmpty()))
        .anyMatch(
            call ->
                call.state().transcript().results().stream()
                    .anyMatch(each -> !each.view().references().isEmpty()));
    assertThat(events)
        .noneMatch(
            event ->
                event instanceof Event.TurnEnded ended && "internal_error".equals(ended.code()));
  }

  @ParameterizedTest
  @MethodSource("threads")
  void everyCallIsBounded(GeneratedThread thread) {
    thread.model.prompts().forEach(prompt -> Prompts.assertWithin(thread.budget, prompt));
    for (Moment call : calls(thread)) {
      assertThat(Prompts.tokens(call.state().memory().shown().text()))
          .isLessThanOrEqualTo(thread.budget.memory());
      assertThat(Projection.regions(call.state()).total())
          .isLessThanOrEqualTo(thread.budget.total());
    }
  }

  @ParameterizedTest
  @MethodSource("threads")
  void everyPromptIsWellFormedAndEachResultIsSeenBeforeItIsCleared(GeneratedThread thread) {
    thread.model.prompts().forEach(Prompts::assertWellFormed);
    for (Moment call : calls(thread)) {
      int turn = call.state().counts().turns();
      assertThat(call.prompt().messages().get(0).text()).startsWith("Request 1. ");
      assertThat(call.prompt().messages())
          .anyMatch(
              message ->
                  message instanceof Message.User
                      && message.text().startsWith("Request " + turn + ". "));
      if (call.since().stream().noneMatch(Event.Folded.class::isInstance)) {
        int fresh =
            (int) call.since().stream().filter(Event.ToolFinished.class::isInstance).count();
        List<Message.ToolResult> results = Prompts.results(call.prompt());
        assertThat(results.subList(results.size() - fresh, results.size()))
            .noneMatch(result -> result.text().startsWith("[Cleared"));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("threads")
  void whateverLeftThePromptCanBeFoundAndReadAgain(GeneratedThread thread) {
    Set<String> outputs = thread.runs.stream().map(run -> run.get(2)).collect(toSet());
    thread.requests.forEach(
        (turn, text) -> assertThat(thread.engine.stored("m" + turn)).isEqualTo(text));
    List<String> handles =
        thread.events(Event.ToolFinished.class).stream()
            .filter(done -> !done.result().failed() && !Agent.RESERVED.contains(done.tool()))
            .map(done -> done.result().handle())
            .toList();
    assertThat(handles).allMatch(handle -> outputs.contains(thread.engine.stored(handle)));

    ThreadLog log = thread.engine.engine().log();
    CallingThread scene =
        new CallingThread(
            (Workspace)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Workspace.class},
                    (proxy, method, arguments) -> thread.engine.thread()),
            thread.engine.state(),
            null,
            thread.engine.engine().agent("test"),
            log);
    for (String handle : handles.subList(0, 5)) {
      String mark = thread.engine.stored(handle).replaceFirst("(?s).*?(mark\\d+x).*", "$1");
      assertThat(
              TestEngine.await(new Recall().run(Json.object().put("query", mark), scene))
                  .outcome()
                  .text())
          .contains("result " + handle + " of");
      assertThat(
              TestEngine.await(
                      new QueryResult()
                          .run(Json.object().put("result", handle).put("grep", mark), scene))
                  .outcome()
                  .text())
          .contains(mark);
    }
  }

  @ParameterizedTest
  @MethodSource("threads")
  void aPinnedConstraintIsInEveryLaterPromptWordForWord(GeneratedThread thread) {
    Set<String> everPinned = new HashSet<>();
    for (Moment call : calls(thread)) {
      Constraints constraints = call.state().root().constraints();
      List<String> pinned = constraints.pinned().stream().map(Constraint::quote).toList();
      List<String> lifted = constraints.lifted().stream().map(Constraint::quote).toList();
      everPinned.addAll(pinned);
      String memoryAndResults = call.prompt().system() + Prompts.results(call.prompt());
      assertThat(everPinned).allMatch(quote -> pinned.contains(quote) || lifted.contains(quote));
      assertThat(pinned).allMatch(memoryAndResults::contains);
    }
    assertThat(everPinned).isNotEmpty();
  }

  @Test
  void aSubAgentSeesEveryConstraintInForce() {
    int checked = 0;
    for (GeneratedThread thread : threads) {
      Replay replay = new Replay();
      ThreadState parent = ThreadState.EMPTY;
      for (Entry entry : thread.entries) {
        parent = parent.after(entry);
        Optional<Prompt> prompt =
            replay
                .take(entry)
                .filter(call -> entry.event() instanceof Event.Delegated)
                .map(call -> call.prompt().get())
                .filter(each -> each.purpose() != Prompt.Purpose.SUMMARY);
        if (prompt.isPresent()) {
          for (Constraint rule : parent.root().constraints().pinned()) {
            assertThat(prompt.get().system())
                .as("%s, entry %d", thread, entry.position())
                .contains(rule.quote());
            checked++;
          }
        }
      }
    }
    assertThat(checked).isPositive();
  }

  @ParameterizedTest
  @MethodSource("threads")
  void betweenFoldsAndCompactionsThePromptOnlyGrowsAtItsEnd(GeneratedThread thread) {
    List<Moment> calls = calls(thread);
    int compared = 0;
    for (int i = 1; i < calls.size(); i++) {
      Prompt before = calls.get(i - 1).prompt();
      Prompt after = calls.get(i).prompt();
      List<Event> since = calls.get(i).since();
      if (since.stream()
          .noneMatch(
              event ->
                  event instanceof Event.Folded
                      || event instanceof Event.Compacted
                      || event instanceof Event.Shrunk)) {
        assertThat(after.messages().subList(0, before.messages().size()))
            .isEqualTo(before.messages());
        boolean firstCut = calls.get(i).state().partial() != calls.get(i - 1).state().partial();
        boolean edited = !after.system().startsWith(before.system().substring(0, 10));
        assertThat(firstCut || after.tools().equals(before.tools())).isTrue();
        int lastTurn = calls.get(i).state().counts().turns() - 1;
        Memory memory = calls.get(i - 1).state().memory().memory();
        boolean turnTierEnded =
            since.stream().anyMatch(Event.TurnStarted.class::isInstance)
                && (!memory.gates().isEmpty()
                    || calls.get(i).state().root().missionLog().stream()
                        .anyMatch(
                            line ->
                                line.kind() == MissionLine.Kind.PHASE && line.turn() == lastTurn));
        if (!firstCut
            && !edited
            && !turnTierEnded
            && since.stream().noneMatch(Event.ConstraintsChanged.class::isInstance)) {
          assertThat(after.system()).isEqualTo(before.system());
        }
        compared++;
      }
    }
    assertThat(compared).isPositive();
  }

  @ParameterizedTest
  @MethodSource("threads")
  void everyPromptThatTheModelGotCanBeRebuiltAfterTheAgentHasChanged(GeneratedThread thread) {
    Replay replay = new Replay();
    List<Prompt> rebuilt =
        thread.entries.stream()
            .flatMap(entry -> replay.take(entry).stream())
            .map(call -> call.prompt().get())
            .toList();

    // A crash can come between logging a call and making it.
    Iterator<Prompt> candidates = rebuilt.iterator();
    for (Prompt sent : thread.model.prompts()) {
      boolean found = false;
      while (!found && candidates.hasNext()) {
        found = candidates.next().equals(sent);
      }
      assertThat(found).isTrue();
    }
    assertThat(rebuilt.get(0).system()).startsWith("First edition.");
    assertThat(rebuilt.get(rebuilt.size() - 1).system()).startsWith("Second edition.");
  }

  @ParameterizedTest
  @MethodSource("threads")
  void anUnrepeatableCallRunsOnceAndAnyCallKeepsItsKey(GeneratedThread thread) {
    Map<String, List<List<String>>> byOutput =
        thread.runs.stream().collect(Collectors.groupingBy(run -> run.get(2)));
    long started =
        thread.events(Event.ToolsStarted.class).stream()
            .mapToLong(event -> event.handles().size())
            .sum();

    assertThat(byOutput.values()).allMatch(runs -> runs.stream().distinct().count() == 1);
    assertThat(thread.runs.stream().map(run -> run.get(1)).distinct()).hasSize(byOutput.size());
    assertThat(thread.runs.stream().filter(run -> Set.of("charge", "refund").contains(run.get(0))))
        .isNotEmpty()
        .doesNotHaveDuplicates();
    assertThat((long) thread.runs.size()).isLessThanOrEqualTo(started);
  }

  @ParameterizedTest
  @MethodSource("threads")
  void aSnapshotPlusItsTailEqualsAFullReplay(GeneratedThread thread) {
    ThreadState replayed = ThreadState.EMPTY;
    for (Entry entry : thread.entries) {
      replayed = replayed.after(entry);
      if (entry.position() % 7 == 0) {
        assertThat(Json.read(Json.write(replayed), ThreadState.class)).isEqualTo(replayed);
      }
    }

    assertThat(TestEngine.await(thread.engine.engine().log().store().snapshot("t"))).isPresent();
    assertThat(thread.engine.state()).isEqualTo(replayed);
  }
}
