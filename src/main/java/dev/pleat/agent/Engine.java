package dev.pleat.agent;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.agent.lease.LeaseScheduler;
import dev.pleat.agent.live.Broadcast;
import dev.pleat.agent.loop.Limits;
import dev.pleat.agent.loop.Loop;
import dev.pleat.agent.loop.NamedModel;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.agent.loop.PreparedAgent;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.agent.loop.Relay;
import dev.pleat.agent.loop.Services;
import dev.pleat.async.Worker;
import dev.pleat.context.Instructions;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Input;
import dev.pleat.thread.Sender;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs agents on threads. Whoever calls this has already checked that the thread is the user's. */
public final class Engine {
  /** The owner of every thread where there is no sign-in. */
  public static final String LOCAL_USER = "local";

  /** Extra places in a full inbox, so that a cancel or an approval can still get in. */
  private static final int ROOM_FOR_CONTROL = 16;

  private final ThreadLog log;
  private final Agents agents;
  private final Function<String, Optional<NamedModel>> models;
  private final Limits limits;
  private final Oversight oversight;
  private final Broadcast broadcast = new Broadcast();
  private final Map<String, Loop> loops = new ConcurrentHashMap<>();
  private final LeaseScheduler scheduler;
  private final List<Cancellable> background = new CopyOnWriteArrayList<>();

  /** An engine that runs every agent on one model, whichever its file names. */
  public Engine(
      ThreadStore store, Agents agents, PricedModel work, PricedModel summary, Limits limits) {
    this(store, agents, name -> Optional.of(new NamedModel(work, summary)), limits, Oversight.NONE);
  }

  /**
   * Prepares every agent, and later each one that replaces it.
   *
   * @throws IllegalArgumentException if one does not fit its budget, or names an unknown model
   */
  public Engine(
      ThreadStore store,
      Agents agents,
      Function<String, Optional<NamedModel>> models,
      Limits limits,
      Oversight oversight) {
    this.oversight = oversight;
    this.log = new ThreadLog(store);
    this.agents = agents;
    this.models = models;
    this.limits = limits;

    loops.put(Agent.RELAY, Relay.loop(log, models, limits, oversight));
    agents.follow(
        agent -> {
          Services services = Services.of(agent, log, models, limits, oversight);
          PreparedAgent prepared = PreparedAgent.of(ToolNotes.addedTo(agent), services);
          loops.put(agent.id(), new Loop(prepared, services));
        });
    this.scheduler =
        new LeaseScheduler(
            log, broadcast, limits, oversight, id -> Optional.ofNullable(loops.get(id)));
  }

  /** Starts to listen to other replicas, and to take over the threads that they leave. */
  public void start() {
    background.add(log.store().hints().subscribe().with(this::heard));
    Multi<Long> ticks =
        Multi.createFrom().ticks().every(limits.lease().dividedBy(8)).onOverflow().drop();
    background.add(
        ticks
            .onItem()
            .transformToUniAndConcatenate(tick -> scheduler.sweep())
            .subscribe()
            .with(done -> {}));
  }

  /**
   * Starts no new step, waits up to {@code grace} for those in progress, and frees their leases.
   */
  public Uni<Void> stop(Duration grace) {
    return scheduler.drain(grace).invoke(() -> background.forEach(Cancellable::cancel));
  }

  /**
   * Stores an input durably and has it acted on. A repeat is dropped.
   *
   * @param thread made if it does not exist and the input is a message
   * @return whether the input was new
   */
  public Uni<Boolean> send(ThreadInfo thread, Input input) {
    Uni<?> ready = Worker.start(() -> admit(thread, input));
    int room = limits.queued() + (input instanceof Input.Say ? 0 : ROOM_FOR_CONTROL);
    return ready
        .chain(() -> log.post(thread.id(), input, room))
        .map(
            posted ->
                switch (posted) {
                  case STORED -> true;
                  case REPEAT -> false;
                  case FULL ->
                      throw new Refusal(
                          Refusal.Kind.TOO_MANY,
                          "This thread has "
                              + limits.queued()
                              + " messages waiting, which is the limit. Let it catch up, or stop it.");
                  case NO_THREAD -> throw Refusal.notFound("This thread has no messages yet.");
                })
        .invoke(() -> scheduler.wake(thread.id()))
        .invoke(
            () -> broadcast.hinted(new ThreadStore.Hint(ThreadStore.Hint.Kind.INBOX, thread.id())));
  }

  /**
   * Makes a branch: a thread whose log is that of {@code source} up to a position. It shares the
   * stored results, and is told of the unrepeatable calls made after that. It does nothing until it
   * is sent an input, and the source carries on as it was.
   *
   * @param position 0, or any entry after which no model call or tool call is open
   * @param alias the thread id under which a client carries on in the branch, if it keeps its own
   */
  public Uni<ThreadInfo> fork(
      ThreadInfo source, long position, String branchId, @Nullable String alias) {
    return new Forks(this).fork(source, position, branchId, alias);
  }

  /** Removes everything of a thread, and stops its run. */
  public Uni<Void> delete(String threadId) {
    return log.store()
        .delete(threadId)
        .invoke(() -> heard(new ThreadStore.Hint(ThreadStore.Hint.Kind.DELETED, threadId)));
  }

  public Agent agent(String id) {
    String known = agents.all().stream().map(Agent::id).collect(joining(", "));
    return agents
        .find(id)
        .orElseThrow(
            () ->
                Refusal.notFound(
                    "There is no agent "
                        + Excerpt.of(id, 64)
                        + ". This server has: "
                        + known
                        + "."));
  }

  public List<Agent> agents() {
    return agents.all();
  }

  /** What its provider calls the model that an agent's file names. */
  public String modelName(String name) {
    return models.apply(name).orElseThrow().work().model().name();
  }

  public ThreadLog log() {
    return log;
  }

  public Broadcast broadcast() {
    return broadcast;
  }

  /** How many threads this replica is working on. */
  public int activeRuns() {
    return scheduler.active();
  }

  private Uni<?> admit(ThreadInfo thread, Input input) {
    if (input instanceof Input.Cancel) {
      return Uni.createFrom().voidItem();
    }
    boolean relayed = thread.agent().equals(Agent.RELAY);
    if (relayed && !(input instanceof Input.History)) {
      throw Refusal.conflict(
          "This thread came through the gateway, and only its caller can write to it.");
    }
    Loop loop = requireNonNull(loops.get(relayed ? Agent.RELAY : agent(thread.agent()).id()));
    loop.checkClient(input);
    if (input instanceof Input.Say say) {
      return mayRun(thread, say.sender()).chain(() -> open(thread));
    }
    if (input instanceof Input.History history) {
      Uni<?> allowed = mayRun(thread, history.sender());
      return history.after() == 0 ? allowed.chain(() -> open(thread)) : allowed;
    }
    // Checked early, so that the sender hears at once if the loop would refuse it.
    return log.state(thread.id()).invoke(state -> loop.check(input, state));
  }

  private Uni<?> mayRun(ThreadInfo thread, Sender sender) {
    agents.find(thread.agent()).ifPresent(agent -> Instructions.check(agent, sender));
    return oversight
        .limitReached(thread.owner())
        .invoke(
            limit -> {
              if (limit.isPresent()) {
                throw new Refusal(Refusal.Kind.TOO_MANY, limit.get());
              }
              scheduler.admit(thread.id(), thread.owner(), !thread.owner().equals(LOCAL_USER));
            });
  }

  private Uni<ThreadInfo> open(ThreadInfo wanted) {
    return log.store()
        .create(wanted)
        .invoke(
            stored -> {
              // Two clients can choose the same id at the same moment.
              if (!stored.owner().equals(wanted.owner())
                  || !stored.agent().equals(wanted.agent())) {
                throw Refusal.conflict("That thread id is taken. Choose another.");
              }
            });
  }

  private void heard(ThreadStore.Hint hint) {
    switch (hint.kind()) {
      case INBOX -> scheduler.nudge(hint.threadId());
      case DELETED -> scheduler.halt(hint.threadId());
      default -> {}
    }
    broadcast.hinted(hint);
  }
}
