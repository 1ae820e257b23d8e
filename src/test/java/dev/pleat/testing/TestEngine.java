package dev.pleat.testing;

import dev.pleat.agent.Engine;
import dev.pleat.agent.loop.Limits;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.ThreadStore;
import dev.pleat.thread.Turn;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import io.smallrye.mutiny.Uni;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * The real engine on a real store, in the test's own process. Each method waits for the thread to
 * rest.
 */
public final class TestEngine implements AutoCloseable {
  public static final Limits LIMITS =
      new Limits(
          Duration.ofMinutes(1),
          3,
          Duration.ofMillis(1),
          Duration.ofSeconds(30),
          1_000,
          50,
          100,
          100_000_000,
          Duration.ofMinutes(2),
          Duration.ofMinutes(1));
  private static final Duration PATIENCE = Duration.ofSeconds(40);

  private final Engine engine;
  private final ThreadInfo thread;

  /** One thread of one agent, with the same model for summaries. */
  public TestEngine(ThreadStore store, Agent agent, Model model) {
    this(store, agent, model, model, LIMITS, UUID.randomUUID().toString());
  }

  public TestEngine(
      ThreadStore store,
      Agent agent,
      Model model,
      Model summariser,
      Limits limits,
      String threadId) {
    Prices prices =
        new Prices(new BigDecimal("2"), new BigDecimal("0.2"), null, new BigDecimal("10"));
    this.engine =
        new Engine(
            store,
            new Agents(List.of(agent)),
            new PricedModel(model, prices),
            new PricedModel(summariser, prices),
            limits);
    this.thread = new ThreadInfo(threadId, agent.id(), Engine.LOCAL_USER, "", Instant.EPOCH);
  }

  private TestEngine(Engine engine, ThreadInfo thread) {
    this.engine = engine;
    this.thread = thread;
  }

  /** A branch that shares the entries up to a position. */
  public TestEngine forkAt(long position) {
    return new TestEngine(
        engine, await(engine.fork(thread, position, UUID.randomUUID().toString(), null)));
  }

  public Engine engine() {
    return engine;
  }

  public ThreadInfo thread() {
    return thread;
  }

  /** Sends a message, and gives the events up to the end of the turn or an approval request. */
  public List<Event> say(String text) {
    return send(new Input.Say(UUID.randomUUID().toString(), text, false));
  }

  public List<Event> approve() {
    return send(decision(true, null));
  }

  public List<Event> reject(String comment) {
    return send(decision(false, comment));
  }

  public Input decision(boolean approved, String comment) {
    return new Input.Resume(
        UUID.randomUUID().toString(),
        questions().stream()
            .map(each -> new Input.Decision(each.handle(), approved, comment))
            .toList());
  }

  public List<Event> send(Input input) {
    long before = state().position();
    post(input);
    rest();
    return entries(before).stream().map(Entry::event).toList();
  }

  /** Sends without waiting. */
  public void post(Input input) {
    await(engine.send(thread, input));
  }

  public void rest() {
    org.awaitility.Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(PATIENCE)
        .until(() -> engine.activeRuns() == 0);
  }

  public ThreadState state() {
    return await(engine.log().state(thread.id()));
  }

  /** The open approval requests. */
  public List<Event.Question> questions() {
    Turn turn = state().turn();
    return turn == null ? List.of() : turn.batch().questions();
  }

  public List<Entry> entries(long after) {
    return await(engine.log().entries(thread.id(), after).collect().asList());
  }

  public <T extends Event> List<T> events(Class<T> kind) {
    return entries(0).stream().map(Entry::event).filter(kind::isInstance).map(kind::cast).toList();
  }

  /** The text of the latest reply. */
  public String answer() {
    List<Event.Replied> replies = events(Event.Replied.class);
    return replies.get(replies.size() - 1).text();
  }

  /** How the latest turn ended. */
  public Event.TurnEnded ending() {
    List<Event.TurnEnded> endings = events(Event.TurnEnded.class);
    return endings.get(endings.size() - 1);
  }

  /** A whole stored text. */
  public String stored(String handle) {
    return await(engine.log().store().result(thread.id(), handle)).orElseThrow();
  }

  public static <T> T await(Uni<T> pending) {
    return pending.await().atMost(PATIENCE);
  }

  /** Drops whatever is in progress, as a crash would, though the lease is handed back at once. */
  @Override
  public void close() {
    await(engine.stop(Duration.ofMillis(1)));
  }
}
