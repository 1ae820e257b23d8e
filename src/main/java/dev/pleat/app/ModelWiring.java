package dev.pleat.app;

import dev.pleat.model.Model;
import dev.pleat.model.Prices;
import dev.pleat.pack.Packs;
import dev.pleat.provider.Adapter;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.anthropic.AnthropicModel;
import dev.pleat.provider.openai.OpenAiModel;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;
import org.jboss.logging.Logger;

/**
 * Makes the models at start-up, so that a wrong setting stops the server and not the first turn.
 */
class ModelWiring {
  private static final Logger LOG = Logger.getLogger(ModelWiring.class);

  @Produces
  @Singleton
  ModelsByName models(Config config, Vertx vertx, Packs packs) {
    Map<String, Models> all = new HashMap<>();
    ModelSettings.all(config)
        .forEach((name, each) -> all.put(name, make(name, each, vertx, packs)));
    return new ModelsByName(all);
  }

  @Produces
  @Singleton
  Models defaultModel(ModelsByName models) {
    return models.find(ModelSettings.DEFAULT).orElseThrow();
  }

  private static Models make(String name, ModelSettings settings, Vertx vertx, Packs packs) {
    return ModelChoice.of(settings)
        .map(choice -> connect(name, choice, vertx))
        .orElseGet(
            () ->
                packs.on().stream()
                    .flatMap(pack -> pack.playbook().stream())
                    .findFirst()
                    .map(ModelWiring::standIn)
                    .orElseGet(() -> noModel(settings)));
  }

  private static Models noModel(ModelSettings settings) {
    if (settings.get("PROVIDER").isPresent()) {
      throw new StartupProblem(
          settings.prefix()
              + "PROVIDER is playbook, but no pack in PLEAT_PACKS has one. Use openai or anthropic.");
    }
    LOG.warn(NoModel.ADVICE);
    return new Models(NoModel.NONE, NoModel.NONE, true, Prices.UNKNOWN, Prices.UNKNOWN);
  }

  private static Models standIn(Model playbook) {
    LOG.info(
        "Using the playbook, a scripted stand-in. It is not a language model."
            + " Set PLEAT_MODEL_PROVIDER, PLEAT_MODEL_URL and PLEAT_MODEL_NAME to connect one.");
    return new Models(playbook, playbook, true, Prices.UNKNOWN, Prices.UNKNOWN);
  }

  private static Models connect(String name, ModelChoice choice, Vertx vertx) {
    Function<Endpoint, Adapter> adapter =
        switch (choice.provider()) {
          case OPENAI -> endpoint -> new OpenAiModel(vertx, endpoint);
          case OPENAI_RESPONSES -> endpoint -> OpenAiModel.responses(vertx, endpoint);
          case ANTHROPIC -> endpoint -> new AnthropicModel(vertx, endpoint);
        };
    Model work = adapter.apply(choice.work().endpoint()).assuming(choice.quirks());
    Model summary =
        choice.summary().equals(choice.work()) ? work : adapter.apply(choice.summary().endpoint());
    LOG.infof(
        "Using the model %s, and %s for summaries, as \"%s\".",
        choice.work().endpoint(), summary.name(), name);
    return new Models(work, summary, false, choice.work().prices(), choice.summary().prices());
  }
}
