package dev.pleat.thread;

import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.text.Excerpt;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Follows one thread's inbox. It reads each input once, and keeps only the start of a long message
 * that waits, so a full inbox costs neither traffic nor memory. Use it for one read at a time.
 */
public final class InboxReader {
  /** How much of a waiting message's text is kept. */
  public static final int KEPT_CHARS = 2_000;

  private final ThreadStore store;
  private final String threadId;
  private final Map<String, Known> known = new ConcurrentHashMap<>();

  private record Known(Input input, boolean whole) {}

  public InboxReader(ThreadStore store, String threadId) {
    this.store = store;
    this.threadId = threadId;
  }

  /**
   * The inputs that wait, oldest first. A message may lack the rest of its text, and its files'
   * data.
   */
  public Uni<List<Input>> outlines() {
    return read(false);
  }

  /** The same, but the first message is whole, as the next turn will start from it. */
  public Uni<List<Input>> withNextMessage() {
    return read(true);
  }

  /** Whether the first of these messages is cut short. */
  public boolean lacksNextMessage(List<Input> waiting) {
    return waiting.stream()
        .filter(Input.Say.class::isInstance)
        .findFirst()
        .map(message -> known.get(message.id()))
        .filter(held -> !held.whole())
        .isPresent();
  }

  private Uni<List<Input>> read(boolean withNextMessage) {
    AtomicBoolean wantsWhole = new AtomicBoolean(withNextMessage);
    return store
        .inboxIds(threadId)
        .invoke(ids -> known.keySet().retainAll(Set.copyOf(ids)))
        .onItem()
        .<String>disjoint()
        .onItem()
        .transformToUniAndConcatenate(
            id ->
                input(id, wantsWhole.get())
                    .invoke(input -> wantsWhole.compareAndSet(true, !(input instanceof Input.Say))))
        .collect()
        .asList();
  }

  /** Null if the input has just been consumed. */
  private Uni<Input> input(String id, boolean whole) {
    Known held = known.get(id);
    if (held != null && (held.whole() || !whole)) {
      return Uni.createFrom().item(held.input());
    }
    return store
        .letter(threadId, id)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .chain(
            body ->
                Uni.createFrom()
                    .optional(body.map(text -> keep(Json.read(text, Input.class), whole))));
  }

  private Input keep(Input input, boolean whole) {
    Input kept =
        whole || !(input instanceof Input.Say say)
            ? input
            : new Input.Say(
                say.id(),
                Excerpt.prefix(say.text(), KEPT_CHARS),
                say.pin(),
                say.sender(),
                Lists.map(say.files(), Media::withoutData),
                say.client());
    known.put(input.id(), new Known(kept, kept.equals(input)));
    return kept;
  }
}
