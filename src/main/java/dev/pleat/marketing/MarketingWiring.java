package dev.pleat.marketing;

import dev.pleat.context.Tokens;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.opportunity.Scanner;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.Links;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.SendingSettings;
import dev.pleat.marketing.sending.Transports;
import dev.pleat.marketing.sending.WebhookKeys;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopSettings;
import dev.pleat.sql.Database;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;

/** Makes the beans that need settings. The others are made by constructor injection. */
class MarketingWiring {
  /** Every other bean depends on this one, so all the pack's tables are migrated here. */
  @Singleton
  Shop shop(Database database, Clock clock, ShopSettings settings) {
    Optional<String> currency = settings.currency().map(Currency::getCurrencyCode);
    Shop shop =
        Shop.open(database, clock, new Shop.Settings(settings.zone(), settings.asOf(), currency));
    Ledger.migrate(database);
    return shop;
  }

  @Singleton
  Scanner scanner(Shop shop, Segments segments, Predictions predictions, ShopSettings settings) {
    return new Scanner(shop, segments, predictions, settings.scanInterval());
  }

  /** The sample shop's people are made up, so nothing is ever really sent to them. */
  @Singleton
  Providers providers(SendingSettings settings, ShopSettings shop, Vertx vertx, Clock clock) {
    return new Providers(
        shop.demo() ? Map.of() : Transports.of(settings, vertx, clock),
        settings.mailFrom().isPresent(),
        Transports.publicUrl(settings),
        settings.sendTimeout(),
        Transports.rates(settings));
  }

  @Singleton
  WebhookKeys webhookKeys(SendingSettings settings) {
    return new WebhookKeys(settings);
  }

  @Singleton
  Brands brands(Shop shop) {
    return new Brands(shop.database(), Tokens::count);
  }

  @Singleton
  Links links(Shop shop, Providers providers) {
    return new Links(shop.database(), providers.publicUrl());
  }
}
