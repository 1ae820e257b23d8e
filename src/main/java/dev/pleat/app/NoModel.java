package dev.pleat.app;

import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import io.smallrye.mutiny.Multi;

/** Lets a server with no model start and list its agents. Every turn ends by saying what to set. */
enum NoModel implements Model {
  NONE;

  static final String ADVICE =
      "No model is set. Set PLEAT_MODEL_PROVIDER, PLEAT_MODEL_URL and PLEAT_MODEL_NAME, and restart.";

  @Override
  public Multi<Chunk> stream(Prompt prompt) {
    return Multi.createFrom().failure(new ModelFailure(ModelFailure.Kind.PERMANENT, ADVICE));
  }
}
