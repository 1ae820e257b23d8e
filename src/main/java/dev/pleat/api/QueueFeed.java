package dev.pleat.api;

import dev.pleat.agent.Engine;
import dev.pleat.agent.live.Broadcast;
import dev.pleat.async.OneAtATime;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.InboxReader;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/** Tells one client which messages wait in a thread's inbox, whenever that changes. */
final class QueueFeed implements Broadcast.Watcher {
  private static final Logger LOG = Logger.getLogger(QueueFeed.class);

  private final ThreadLog log;
  private final String threadId;
  private final InboxReader reader;
  private final String user;
  private final Feed.Client client;
  private final OneAtATime reads = new OneAtATime();
  private final AtomicBoolean due = new AtomicBoolean();
  private volatile List<Waiting> told = List.of();
  private volatile boolean first = true;

  /**
   * A queued message.
   *
   * @param text its start
   * @param files their names
   */
  record Waiting(String id, String text, List<String> files) {}

  private QueueFeed(ThreadLog log, String threadId, String user, Feed.Client client) {
    this.log = log;
    this.reader = new InboxReader(log.store(), threadId);
    this.threadId = threadId;
    this.user = user;
    this.client = client;
  }

  /** Sends the queue as it is now and after each change, until it is cancelled. */
  static Cancellable start(Engine engine, String threadId, String user, Feed.Client client) {
    QueueFeed feed = new QueueFeed(engine.log(), threadId, user, client);
    Cancellable watch = engine.broadcast().watch(threadId, feed);
    feed.refresh();
    return watch;
  }

  @Override
  public void appended(ThreadInfo thread, List<Entry> entries, int size) {
    if (entries.stream().anyMatch(entry -> entry.event() instanceof Event.TurnStarted)) {
      refresh();
    }
  }

  @Override
  public void streamed() {}

  @Override
  public void hinted(ThreadStore.Hint.Kind kind) {
    boolean mayHaveChanged =
        switch (kind) {
          case INBOX, MISSED -> true;
          case LOG -> !told.isEmpty();
          case BUFFER, DELETED -> false;
        };
    if (mayHaveChanged) {
      refresh();
    }
  }

  /** Changes that come while a read waits its turn need no read of their own. */
  private void refresh() {
    if (!due.getAndSet(true)) {
      reads
          .run(this::read)
          .subscribe()
          .with(done -> {}, failure -> LOG.debug("A queue was not sent", failure));
    }
  }

  /** Checks the owner after reading, in case another user has just made a thread with this id. */
  private Uni<Void> read() {
    due.set(false);
    return reader
        .outlines()
        .chain(
            inbox ->
                log.store()
                    .find(threadId)
                    .chain(
                        found ->
                            tell(
                                found.filter(thread -> thread.owner().equals(user)).isPresent()
                                    ? waiting(inbox)
                                    : List.of())));
  }

  private Uni<Void> tell(List<Waiting> queue) {
    if (!first && queue.equals(told)) {
      return Uni.createFrom().voidItem();
    }
    first = false;
    told = queue;
    return client.send(List.of(AgUi.event("queue").set("messages", Json.tree(queue))));
  }

  /** A withdrawn message stays in the inbox until the step in progress ends. */
  private static List<Waiting> waiting(List<Input> inbox) {
    return inbox.stream()
        .filter(
            input ->
                inbox.stream()
                    .noneMatch(
                        other -> other instanceof Input.Cancel cancel && cancel.withdraws(input)))
        .filter(Input.Say.class::isInstance)
        .map(Input.Say.class::cast)
        .map(
            say ->
                new Waiting(
                    say.id(),
                    Excerpt.prefix(say.text(), InboxReader.KEPT_CHARS),
                    say.files().stream().map(Media::name).toList()))
        .toList();
  }
}
