package dev.pleat.provider;

import static java.util.stream.Collectors.toSet;

import dev.pleat.model.Chunk;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prompt;
import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * A model behind an HTTP API. When an error names a {@link Quirk}, the model never ran, so the
 * request is adapted and resent. If that works, later requests are adapted from the start.
 */
public abstract class Adapter implements Model {
  private static final Duration NO_LIMIT = Duration.ofDays(1);

  private static final Logger LOG = Logger.getLogger(Adapter.class);
  private static final Set<Integer> BAD_REQUEST = Set.of(400, 404, 415, 422);

  protected final Endpoint endpoint;
  private final Set<Quirk> possible;
  private final Set<Quirk> assumed = ConcurrentHashMap.newKeySet();

  /** By the model's name, as one provider's models differ. */
  private final Map<String, Set<Quirk>> learned = new ConcurrentHashMap<>();

  /**
   * Makes an adapter.
   *
   * @param possible the quirks that {@link #send} can adapt to
   * @param known those that the server is known to have
   */
  protected Adapter(Endpoint endpoint, Set<Quirk> possible, Set<Quirk> known) {
    this.endpoint = endpoint;
    this.possible = possible;
    assumed.addAll(known);
  }

  /** Makes one request, under the contract of {@link Model#stream(Prompt, Duration)}. */
  protected abstract Multi<Chunk> send(
      Prompt prompt, Target target, Set<Quirk> quirks, Duration silence);

  /** As {@link Model#unsentReasoning(Prompt)}, for a prompt that has been adapted. */
  protected abstract List<Message.Assistant> unsentReasoning(
      Prompt prompt, Endpoint target, Set<Quirk> quirks);

  @Override
  public final List<Message.Assistant> unsentReasoning(Prompt prompt) {
    return with(Overrides.NONE).unsentReasoning(prompt);
  }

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
    return with(Overrides.NONE).stream(prompt, silence);
  }

  @Override
  public final Model with(Overrides overrides) {
    Target target = Target.of(endpoint, overrides);
    return new Model() {
      @Override
      public String name() {
        return target.endpoint().model();
      }

      @Override
      public List<Message.Assistant> unsentReasoning(Prompt prompt) {
        Set<Quirk> quirks = quirksOf(name());
        return Adapter.this.unsentReasoning(adapted(prompt, quirks), target.endpoint(), quirks);
      }

      @Override
      public Multi<Chunk> stream(Prompt prompt) {
        return stream(prompt, NO_LIMIT);
      }

      @Override
      public Multi<Chunk> stream(Prompt prompt, Duration silence) {
        return Multi.createFrom()
            .deferred(() -> adapting(prompt, target, quirksOf(name()), silence));
      }
    };
  }

  /** Adapts every request to these quirks, without waiting for an error to name them. */
  public final Adapter assuming(Set<Quirk> known) {
    assumed.addAll(known);
    return this;
  }

  private Set<Quirk> quirksOf(String model) {
    return Stream.concat(assumed.stream(), learned.getOrDefault(model, Set.of()).stream())
        .collect(toSet());
  }

  private void learn(String model, Quirk quirk) {
    if (quirk.lasts() && !assumed.contains(quirk)) {
      learned.computeIfAbsent(model, name -> ConcurrentHashMap.newKeySet()).add(quirk);
    }
  }

  private Multi<Chunk> adapting(
      Prompt prompt, Target target, Set<Quirk> applied, Duration silence) {
    String model = target.endpoint().model();
    AtomicBoolean started = new AtomicBoolean();
    Prompt sent = adapted(prompt, applied);
    return Multi.createFrom()
        .deferred(() -> send(sent, target, applied, silence))
        .invoke(
            () -> {
              if (!started.getAndSet(true)) {
                applied.forEach(quirk -> learn(model, quirk));
              }
            })
        .onFailure(failure -> !started.get() && !revealed(failure, sent, applied).isEmpty())
        .recoverWithMulti(
            failure -> {
              Set<Quirk> found = revealed(failure, sent, applied);
              LOG.infof(
                  "Sending a request to %s again, adapted to %s. %s",
                  model, found, failure.getMessage());
              return adapting(
                  prompt,
                  target,
                  Stream.concat(applied.stream(), found.stream()).collect(toSet()),
                  silence);
            });
  }

  /**
   * The further quirks that a failure shows. Failing any by name, the prompt's files are blamed.
   */
  private Set<Quirk> revealed(Throwable failure, Prompt sent, Set<Quirk> applied) {
    if (!(failure instanceof ModelFailure refusal)
        || refusal.kind() != ModelFailure.Kind.PERMANENT) {
      return Set.of();
    }
    Set<Quirk> named =
        possible.stream()
            .filter(quirk -> !applied.contains(quirk) && quirk.isNamedIn(refusal))
            .collect(toSet());
    Set<Media.Kind> kinds =
        sent.messages().stream()
            .flatMap(message -> message.media().stream())
            .map(Media::kind)
            .collect(toSet());
    if (!named.isEmpty() || kinds.isEmpty() || !BAD_REQUEST.contains(refusal.status())) {
      return named;
    }
    return Set.of(kinds.contains(Media.Kind.PDF) ? Quirk.REFUSED_PDFS : Quirk.REFUSED_IMAGES);
  }

  /** Leaves out of a prompt what the server would refuse. */
  private static Prompt adapted(Prompt prompt, Set<Quirk> quirks) {
    Prompt adapted = prompt;
    for (Quirk quirk : Stream.of(Quirk.values()).filter(quirks::contains).toList()) {
      adapted =
          switch (quirk) {
            case NO_IMAGES -> without(Media.Kind.IMAGE, "this model cannot see images", adapted);
            case NO_PDFS -> without(Media.Kind.PDF, "this model cannot read PDFs", adapted);
            case REFUSED_IMAGES ->
                without(
                    Media.Kind.IMAGE,
                    "the provider refused an image in this conversation",
                    adapted);
            case REFUSED_PDFS ->
                without(Media.Kind.PDF, "the provider refused a PDF in this conversation", adapted);
            case INVALID_REASONING ->
                adapted.map(
                    message ->
                        message instanceof Message.Assistant reply
                            ? reply.withoutReasoning()
                            : message);
            default -> adapted;
          };
    }
    return adapted;
  }

  private static Prompt without(Media.Kind kind, String why, Prompt prompt) {
    return prompt.mapMedia(file -> Optional.of(file).filter(each -> each.kind() != kind), why);
  }
}
