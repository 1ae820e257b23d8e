package dev.pleat.agent.loop;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.pleat.agent.builtin.CallingThread;
import dev.pleat.agent.workspace.Workspace;
import dev.pleat.async.Capacity;
import dev.pleat.rule.Rule;
import dev.pleat.rule.Situation;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gathers what {@link Decision} weighs, for each call of a batch in order. */
final class Decisions {
  private final PreparedAgent agent;

  Decisions(PreparedAgent agent) {
    this.agent = agent;
  }

  /** One verdict for each call. Each call's rules count those that were allowed before it. */
  Uni<List<Verdict>> on(List<ValidCall> calls, Workspace workspace) {
    List<Rule> rules = rules(calls, workspace.state());
    Capacity.Claim room = workspace.claim();
    return under(rules, calls, workspace, room)
        .onFailure(Refusal.class)
        .recoverWithUni(
            tooLarge ->
                under(
                    rules.stream().map(rule -> rule.withoutResults(tooLarge)).toList(),
                    calls,
                    workspace,
                    room))
        .eventually(room::close);
  }

  private Uni<List<Verdict>> under(
      List<Rule> rules, List<ValidCall> calls, Workspace workspace, Capacity.Claim room) {
    return workspace
        .history()
        .of(
            union(rules, Rule::reads),
            union(rules, Rule::readsResultsOf),
            room,
            calls.stream().map(each -> each.call().handle()).collect(toSet()),
            agent.definition()::isUnrepeatable)
        .map(ArrayList::new)
        .chain(
            earlier ->
                Multi.createFrom()
                    .iterable(calls)
                    .onItem()
                    .transformToUniAndConcatenate(
                        call ->
                            on(call, rules, earlier)
                                .invoke(verdict -> count(call, verdict, earlier)))
                    .collect()
                    .asList());
  }

  private Uni<Verdict> on(ValidCall call, List<Rule> rules, List<Situation.Earlier> earlier) {
    CallingThread thread = call.thread();
    String tool = call.call().tool();
    ThreadInfo info = thread.workspace().thread();
    Situation situation =
        new Situation(
            info.id(),
            tool,
            call.arguments(),
            info.owner(),
            thread.state().activeTurn().sender(),
            earlier);
    Multi<Verdict> ruled =
        Multi.createFrom()
            .iterable(rules)
            .filter(rule -> rule.tools().contains(tool))
            .onItem()
            .transformToUniAndConcatenate(rule -> rule.judge(situation));
    return Multi.createBy()
        .concatenating()
        .streams(Multi.createFrom().item(() -> ownVerdict(call)), ruled)
        .collect()
        .asList()
        .map(
            verdicts ->
                Decision.of(
                    verdicts, thread.pending().answers(), !thread.workspace().isSubAgent()));
  }

  private Verdict ownVerdict(ValidCall call) {
    String tool = call.call().tool();
    if (!agent.offers(tool, call.thread().state())) {
      String phase = agent.definition().phaseWith(tool).orElseThrow().name();
      return Verdict.deny(
          Verdict.Ground.PHASE,
          "%s is not available in this phase. Call phase_handoff to %s first."
              .formatted(tool, phase));
    }
    try {
      return call.action().judge(call.arguments(), call.thread());
    } catch (Refusal unreadable) {
      return Verdict.deny(Verdict.Ground.NONE, unreadable.getMessage());
    }
  }

  private static void count(ValidCall call, Verdict verdict, List<Situation.Earlier> earlier) {
    if (verdict.effect() == Verdict.Effect.ALLOW) {
      earlier.add(new Situation.Earlier(call.call().tool(), call.arguments(), NullNode.instance));
    }
  }

  /** The agent's rules and the user's checks that are about any of these calls. */
  private List<Rule> rules(List<ValidCall> calls, ThreadState state) {
    Set<String> tools = calls.stream().map(each -> each.call().tool()).collect(toSet());
    Stream<Rule> checks =
        state.root().constraints().pinned().stream().map(Rule::enforcing).flatMap(Optional::stream);
    return Stream.concat(agent.definition().rules().stream(), checks)
        .filter(rule -> !Collections.disjoint(rule.tools(), tools))
        .toList();
  }

  private static Set<String> union(List<Rule> rules, Function<Rule, Set<String>> names) {
    return rules.stream().map(names).flatMap(Set::stream).collect(toSet());
  }
}
