package dev.pleat.provider;

import static java.util.stream.Collectors.toSet;

import dev.pleat.model.Chunk;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * A model behind an HTTP API. When an error names a {@link Quirk}, the model never ran, so the
 * request is adapted and resent. If that works, later requests are adapted from the start.
 */
public abstract class Adapter implements Model {
  private static final Duration NO_LIMIT = Duration.ofDays(1);

  protected final Endpoint endpoint;
  private final Set<Quirk> possible;
  private final Set<Quirk> learned = ConcurrentHashMap.newKeySet();

  /**
   * Makes an adapter.
   *
   * @param possible the quirks that {@link #send} can adapt to
   * @param known those that the server is known to have
   */
  protected Adapter(Endpoint endpoint, Set<Quirk> possible, Set<Quirk> known) {
    this.endpoint = endpoint;
    this.possible = possible;
    learned.addAll(known);
  }

  /** Makes one request, under the contract of {@link Model#stream(Prompt, Duration)}. */
  protected abstract Multi<Chunk> send(Prompt prompt, Set<Quirk> quirks, Duration silence);

  @Override
  public final String name() {
    return endpoint.model();
  }

  @Override
  public final Multi<Chunk> stream(Prompt prompt) {
    return stream(prompt, NO_LIMIT);
  }

  @Override
  public final Multi<Chunk> stream(Prompt prompt, Duration silence) {
    return Multi.createFrom().deferred(() -> adapting(prompt, quirks(), silence));
  }

  protected final Set<Quirk> quirks() {
    return Set.copyOf(learned);
  }

  private Multi<Chunk> adapting(Prompt prompt, Set<Quirk> applied, Duration silence) {
    AtomicBoolean started = new AtomicBoolean();
    Prompt sent = applied.contains(Quirk.INVALID_REASONING) ? withoutReasoning(prompt) : prompt;
    return send(sent, applied, silence)
        .invoke(
            () -> {
              if (!started.getAndSet(true)) {
                applied.stream().filter(q -> q != Quirk.INVALID_REASONING).forEach(learned::add);
              }
            })
        .onFailure(failure -> !started.get() && !plusNamed(applied, failure).equals(applied))
        .recoverWithMulti(failure -> adapting(prompt, plusNamed(applied, failure), silence));
  }

  private Set<Quirk> plusNamed(Set<Quirk> applied, Throwable failure) {
    if (failure instanceof ModelFailure refusal && refusal.kind() == ModelFailure.Kind.PERMANENT) {
      Stream<Quirk> named = possible.stream().filter(quirk -> quirk.isNamedIn(refusal));
      return Stream.concat(applied.stream(), named).collect(toSet());
    }
    return applied;
  }

  private static Prompt withoutReasoning(Prompt prompt) {
    List<Message> messages =
        prompt.messages().stream()
            .map(
                message ->
                    message instanceof Message.Assistant reply
                        ? new Message.Assistant(reply.text(), reply.calls(), null)
                        : message)
            .toList();
    return new Prompt(
        prompt.purpose(), prompt.system(), prompt.tools(), messages, prompt.maxReplyTokens());
  }
}
