package dev.pleat.model;

import static java.util.stream.Collectors.joining;

import io.smallrye.mutiny.Multi;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A language model, whichever provider serves it. */
public interface Model {
  /** The name that the ledger and the console show. */
  String name();

  /**
   * Makes one attempt at a reply, with no retry and no timeout of its own.
   *
   * <p>The stream is any number of pieces and then exactly one {@link Reply}, whose text is the
   * {@link Chunk.Text} pieces joined. Pieces of reasoning and of arguments are optional; those of a
   * call, joined, must be the start of its arguments in the reply. A stream that was cut short
   * fails with a {@link ModelFailure}; it never completes without its reply. Cancelling closes the
   * upstream request at any moment. No thread is held while it waits.
   */
  Multi<Chunk> stream(Prompt prompt);

  /**
   * The same, but it fails if the provider sends no bytes for the given time, or for twice that
   * before its answer has begun. A model that cannot see its connection ignores the limit.
   */
  default Multi<Chunk> stream(Prompt prompt, Duration silence) {
    return stream(prompt);
  }

  /**
   * The replies in a prompt whose {@link Reply#opaque()} this model would leave out of its request,
   * as it must if another model wrote it. The prompt's files have no data.
   */
  default List<Message.Assistant> unsentReasoning(Prompt prompt) {
    return List.of();
  }

  /**
   * This model as a calling program wants it: under another name, or with other settings. Whatever
   * cannot be passed on to the provider must fail the stream, by name and with the status 400.
   */
  default Model with(Overrides overrides) {
    if (overrides.model() == null && overrides.fields().isEmpty()) {
      return this;
    }
    String name = name();
    String refusal =
        overrides.model() != null
            ? "There is no provider to pass this model's name to. Set PLEAT_MODEL_PROVIDER, PLEAT_MODEL_URL and PLEAT_MODEL_NAME, or use an agent's id as the model."
            : "The model %s takes no settings. Leave out: %s."
                .formatted(
                    name,
                    overrides
                        .fields()
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .collect(joining(", ")));
    return new Model() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Multi<Chunk> stream(Prompt prompt) {
        return Multi.createFrom()
            .failure(new ModelFailure(ModelFailure.Kind.PERMANENT, refusal, null, 400));
      }
    };
  }
}
