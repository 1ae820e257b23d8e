package dev.pleat.agent.loop;

import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What an agent's loop needs from the server. Its sub-agents share it.
 *
 * @param catalog finds a model by its name in the settings
 * @param models the agent's own, in order of preference
 */
public record Services(
    ThreadLog log,
    Function<String, Optional<NamedModel>> catalog,
    List<String> models,
    Limits limits,
    Oversight oversight) {

  /**
   * The services of one agent.
   *
   * @throws IllegalArgumentException if it or one of its phases names a model that is not set
   */
  public static Services of(
      Agent agent,
      ThreadLog log,
      Function<String, Optional<NamedModel>> catalog,
      Limits limits,
      Oversight oversight) {
    List<String> own = agent.models().isEmpty() ? List.of("default") : agent.models();
    Stream.concat(own.stream(), agent.phases().stream().flatMap(phase -> phase.models().stream()))
        .filter(name -> catalog.apply(name).isEmpty())
        .findFirst()
        .ifPresent(
            name -> {
              throw new IllegalArgumentException(
                  "The agent %s uses the model \"%s\", which is not set. Set PLEAT_MODELS_%s_PROVIDER, _URL and _NAME."
                      .formatted(
                          agent.id(), name, name.toUpperCase(Locale.ROOT).replace('-', '_')));
            });
    return new Services(log, catalog, own, limits, oversight);
  }

  Services withCatalog(Function<String, Optional<NamedModel>> other) {
    return new Services(log, other, models, limits, oversight);
  }

  List<String> modelsFor(Phase phase) {
    return phase.models().isEmpty() ? models : phase.models();
  }

  NamedModel model(String name) {
    return catalog.apply(name).orElseThrow();
  }
}
