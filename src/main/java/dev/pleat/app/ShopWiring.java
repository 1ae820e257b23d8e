package dev.pleat.app;

import dev.pleat.async.Worker;
import dev.pleat.marketing.analytics.AnalyticsTools;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.audience.SegmentTools;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.imports.Imports;
import dev.pleat.marketing.opportunity.Opportunities;
import dev.pleat.marketing.opportunity.OpportunityTools;
import dev.pleat.marketing.opportunity.Scanner;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.sample.SampleShop;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopBriefing;
import dev.pleat.sql.Database;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Puts together the shop's data, audiences and opportunities. */
@Singleton
class ShopWiring {
  private static final Logger LOG = Logger.getLogger(ShopWiring.class);
  private static final int SCAN_CHECK_SECONDS = 5;

  private @Nullable Future<?> scans;

  @Produces
  @Singleton
  Clock clock() {
    return Clock.systemUTC();
  }

  @Produces
  @Singleton
  Shop shop(Database database, Clock clock, ShopSettings settings) {
    Optional<String> currency = settings.currency().map(Currency::getCurrencyCode);
    return Shop.open(
        database, clock, new Shop.Settings(settings.zone(), settings.asOf(), currency));
  }

  @Produces
  @Singleton
  Predictions predictions(Shop shop) {
    return new Predictions(shop);
  }

  @Produces
  @Singleton
  Segments segments(Shop shop, Predictions predictions) {
    return new Segments(shop, predictions);
  }

  @Produces
  @Singleton
  Profiles profiles(Shop shop, Predictions predictions) {
    return new Profiles(shop, predictions);
  }

  @Produces
  @Singleton
  Imports imports(Shop shop) {
    return new Imports(shop);
  }

  @Produces
  @Singleton
  Opportunities opportunities(Shop shop) {
    return new Opportunities(shop);
  }

  @Produces
  @Singleton
  Scanner scanner(Shop shop, Segments segments, Predictions predictions, ShopSettings settings) {
    return new Scanner(shop, segments, predictions, settings.scanInterval());
  }

  @Produces
  @Singleton
  Toolbox shopTools(
      Shop shop, Segments segments, Profiles profiles, Predictions predictions, Scanner scanner) {
    SegmentTools audience = new SegmentTools(shop, segments, profiles, predictions);
    OpportunityTools compass = new OpportunityTools(scanner, new Opportunities(shop));
    List<Tool> tools = new ArrayList<>(new AnalyticsTools(shop, segments, predictions).all());
    tools.addAll(audience.all());
    tools.addAll(compass.all());
    Resources resources =
        id -> Worker.run(() -> audience.resource(id).or(() -> compass.resource(id)));
    return new Toolbox(tools, Map.of("shop", new ShopBriefing(shop)), Optional.of(resources));
  }

  void start(
      @Observes @Priority(EngineWiring.ONCE_NOTHING_CAN_REFUSE) StartupEvent event,
      Shop shop,
      Scanner scanner,
      ShopSettings settings) {
    if (settings.demo() && SampleShop.seed(shop)) {
      LOG.info("Made the sample shop. All of its data is synthetic.");
    }
    scans =
        Infrastructure.getDefaultWorkerPool()
            .scheduleWithFixedDelay(
                () -> scanIfDue(scanner), 0, SCAN_CHECK_SECONDS, TimeUnit.SECONDS);
  }

  void stop(@Observes ShutdownEvent event) {
    if (scans != null) {
      scans.cancel(false);
    }
  }

  private static void scanIfDue(Scanner scanner) {
    try {
      scanner.scanIfDue();
    } catch (RuntimeException e) {
      LOG.error("The scan for opportunities failed. It will be tried again.", e);
    }
  }
}
