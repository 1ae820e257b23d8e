package dev.pleat.agent.live;

import dev.pleat.thread.Entry;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.subscription.Cancellable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Tells this process's watchers what happens in a thread. A watcher must return at once. */
public final class Broadcast {
  private static final Logger LOG = Logger.getLogger(Broadcast.class);

  private final Map<String, List<Watcher>> watchers = new ConcurrentHashMap<>();
  private final Map<String, Live> live = new ConcurrentHashMap<>();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();

  /** A reply, and where the start of its attempt is logged. */
  record Live(long position, LiveReply reply) {}

  /** Follows one thread. */
  public interface Watcher {
    /**
     * This process appended entries.
     *
     * @param size their length as stored
     */
    void appended(ThreadInfo thread, List<Entry> entries, int size);

    /** The reply that this process is streaming has grown. */
    void streamed();

    /** Another process changed the thread, or may have; or it got an input, or was deleted. */
    void hinted(ThreadStore.Hint.Kind kind);
  }

  /** Sees what this process appends to any thread, and the state that it was appended to. */
  @FunctionalInterface
  public interface Observer {
    void appended(ThreadInfo thread, ThreadState before, List<Entry> entries);
  }

  /** Starts to tell a watcher, and gives the way to stop. */
  public Cancellable watch(String threadId, Watcher watcher) {
    watchers.merge(
        threadId,
        List.of(watcher),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
    return () ->
        watchers.computeIfPresent(
            threadId,
            (id, old) -> {
              List<Watcher> rest = old.stream().filter(each -> !each.equals(watcher)).toList();
              return rest.isEmpty() ? null : rest;
            });
  }

  /** Shows an observer every append that this process makes, in any thread. */
  public void observe(Observer observer) {
    observers.add(observer);
  }

  /** The reply that this process is streaming, if its attempt starts at this position. */
  public Optional<LiveReply> live(String threadId, long position) {
    return Optional.ofNullable(live.get(threadId))
        .filter(found -> found.position() == position)
        .map(Live::reply);
  }

  public void appended(ThreadInfo thread, ThreadState before, List<Entry> entries, int size) {
    tell(thread.id(), watcher -> watcher.appended(thread, entries, size));
    observers.forEach(observer -> safely(() -> observer.appended(thread, before, entries)));
  }

  void streaming(String threadId, Live reply) {
    live.put(threadId, reply);
  }

  void streamed(String threadId) {
    tell(threadId, Watcher::streamed);
  }

  void stoppedStreaming(String threadId, Live reply) {
    live.remove(threadId, reply);
  }

  public void hinted(ThreadStore.Hint hint) {
    Set<String> threads =
        hint.kind() == ThreadStore.Hint.Kind.MISSED ? watchers.keySet() : Set.of(hint.threadId());
    threads.forEach(threadId -> tell(threadId, watcher -> watcher.hinted(hint.kind())));
  }

  private void tell(String threadId, Consumer<Watcher> news) {
    for (Watcher watcher : watchers.getOrDefault(threadId, List.of())) {
      safely(() -> news.accept(watcher));
    }
  }

  /** A watcher's failure must not reach the run. */
  private static void safely(Runnable telling) {
    try {
      telling.run();
    } catch (RuntimeException e) {
      LOG.warn("A watcher failed", e);
    }
  }
}
