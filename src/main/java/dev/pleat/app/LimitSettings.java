package dev.pleat.app;

import dev.pleat.agent.loop.Limits;
import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** The engine's limits. {@link Limits} says what each means. */
@ConfigMapping(prefix = "pleat.limits")
public interface LimitSettings {
  @WithDefault("5m")
  Duration modelTimeout();

  Optional<Integer> modelAttempts();

  Optional<Duration> modelPatience();

  Optional<Duration> modelSilence();

  @WithDefault("500ms")
  Duration retryDelay();

  @WithDefault("4s")
  Duration lease();

  @WithDefault("1000")
  int runs();

  @WithDefault("50")
  int runsPerUser();

  @WithDefault("12000")
  int sockets();

  @WithDefault("200")
  int socketsPerUser();

  @WithDefault("100")
  int queued();

  @WithDefault("2000000")
  long turnTokens();

  /** For each user, in a UTC day. */
  Optional<Long> dailyTokens();

  Optional<BigDecimal> dailyCost();

  /** How long a stopping server waits for the steps in progress. */
  @WithDefault("20s")
  Duration drain();

  /** An operator who limits the attempts and sets no patience gets no more attempts than that. */
  default Limits toLimits() {
    return new Limits(
        modelTimeout(),
        modelAttempts().orElse(4),
        retryDelay(),
        lease(),
        runs(),
        runsPerUser(),
        queued(),
        turnTokens(),
        modelPatience().orElse(modelAttempts().isPresent() ? Duration.ZERO : Duration.ofMinutes(2)),
        modelSilence().orElse(Duration.ofMinutes(1)));
  }
}
