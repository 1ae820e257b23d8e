package dev.pleat.app;

import dev.pleat.api.Problems;
import dev.pleat.pack.Pack;
import dev.pleat.pack.Packs;
import dev.pleat.tool.Toolbox;
import io.quarkus.arc.All;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Runs the packs that are on, and hides the routes of those that are off. */
@Singleton
class PackWiring {
  private static final int BEFORE_SIGN_IN = 2_000;

  private final Packs packs;
  private final Instance<Pack.Services> beans;
  private final List<Pack.Services> started = new CopyOnWriteArrayList<>();

  PackWiring(Config config, Instance<Pack.Services> beans) {
    this.packs = Packs.chosenBy(config.getOptionalValue(Packs.SETTING, String.class).orElse(""));
    this.beans = beans;
  }

  @Singleton
  Packs packs() {
    return packs;
  }

  /** All tools: those of {@code Toolbox} beans, and those of the packs. */
  @Singleton
  List<Toolbox> toolboxes(@All List<Toolbox> own) {
    Stream<Toolbox> ofPacks = services().stream().flatMap(each -> each.toolboxes().stream());
    return Stream.concat(own.stream(), ofPacks).toList();
  }

  private List<Pack.Services> services() {
    return packs.collect(pack -> List.of(beans.select(pack.services()).get()));
  }

  /** Quarkus fixes its routes at build time, so those of a pack that is off must be intercepted. */
  void hideRoutes(@Observes Filters filters) {
    filters.register(this::refuseIfOff, BEFORE_SIGN_IN);
  }

  void start(@Observes @Priority(EngineWiring.AFTER_ENGINE_START) StartupEvent event) {
    for (Pack.Services services : services()) {
      services.start();
      started.add(services);
    }
  }

  void stop(@Observes ShutdownEvent event) {
    started.forEach(Pack.Services::stop);
  }

  private void refuseIfOff(RoutingContext context) {
    packs
        .offAt(context.normalizedPath())
        .ifPresentOrElse(
            pack -> Problems.send(context, 404, Packs.explainOff("This route", pack)),
            context::next);
  }
}
