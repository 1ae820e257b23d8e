package dev.pleat.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.thread.Counts;
import dev.pleat.thread.Family;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import io.smallrye.mutiny.Uni;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A thread, where it stands, and its messages.
 *
 * @param work absent for a user who may not inspect the agent
 * @param branches how many other threads its family has
 * @param versions for each turn that has other versions, the threads that hold them
 */
public record ThreadDetail(
    @JsonUnwrapped ThreadSummary summary,
    @JsonUnwrapped @Nullable Work work,
    int turns,
    @Schema(ref = "Interrupts") List<ObjectNode> interrupts,
    int branches,
    List<Family.Versions> versions,
    @Schema(ref = "AgUiMessages") @Nullable ArrayNode messages) {

  /** What the agent has done in the thread. */
  @Schema(name = "ThreadWork")
  public record Work(String phase, int calls, int toolCalls, int repeatedToolCalls) {}

  static Uni<ThreadDetail> of(ThreadInfo thread, User user, Engine engine, boolean withMessages) {
    ThreadLog log = engine.log();
    boolean inspects = ChatView.mayInspect(user, thread, engine.agents());
    return log.state(thread.id())
        .chain(
            state ->
                ThreadSummary.of(thread, user, engine)
                    .chain(
                        summary -> {
                          Counts counts = state.counts();
                          Work work =
                              new Work(
                                  state.root().phase(),
                                  counts.calls(),
                                  counts.toolCalls(),
                                  counts.repeats());
                          Uni<ArrayNode> messages =
                              withMessages
                                  ? History.upTo(state.position(), thread.id(), log)
                                      .map(all -> inspects ? all : ChatView.spoken(all))
                                  : Uni.createFrom().nullItem();
                          return Uni.combine()
                              .all()
                              .unis(log.family(thread.id()), messages)
                              .with(
                                  (family, history) ->
                                      new ThreadDetail(
                                          summary.asOf(state),
                                          inspects ? work : null,
                                          counts.turns(),
                                          interrupts(state),
                                          family.members().size() - 1,
                                          family.versions(thread.id()),
                                          history));
                        }));
  }

  private static List<ObjectNode> interrupts(ThreadState state) {
    Turn turn = state.turn();
    return turn == null
        ? List.of()
        : turn.batch().questions().stream()
            .map(question -> AgUi.interrupt(question, state.root().constraints().pinned()))
            .toList();
  }
}
