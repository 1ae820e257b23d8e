package dev.pleat.marketing.shop;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Currency;
import java.util.Optional;

/** The shop's calendar and currency. */
@ConfigMapping(prefix = "pleat")
public interface ShopSettings {
  /** For historical data: marketing counts from the start of this day. Without it, from now. */
  Optional<LocalDate> asOf();

  /** The zone of the shop's days, and of imported times that name none. */
  @WithDefault("UTC")
  ZoneId zone();

  /** An ISO code such as GBP. Without it, the one that the imported orders name, if they do. */
  Optional<Currency> currency();

  /** The longest that Compass goes without a scan. An import also causes one. */
  @WithDefault("6h")
  Duration scanInterval();

  /** Fills an empty database with the sample shop. */
  @WithDefault("false")
  boolean demo();
}
