package dev.pleat.marketing.sending;

import dev.pleat.app.StartupProblem;
import dev.pleat.marketing.shop.Channel;
import io.vertx.core.Vertx;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.time.Clock;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes each channel's provider from the settings, or says which setting is wrong. */
public final class Transports {
  private Transports() {}

  public static Map<Channel, Transport> of(SendingSettings settings, Vertx vertx, Clock clock) {
    Map<Channel, Transport> transports = new EnumMap<>(Channel.class);
    settings.smtpUrl().ifPresent(url -> transports.put(Channel.EMAIL, email(url, settings, vertx)));
    if (Stream.of(settings.twilioAccount(), settings.twilioToken(), settings.twilioFrom())
        .anyMatch(Optional::isPresent)) {
      var account =
          new Twilio.Account(
              web("PLEAT_TWILIO_URL", settings.twilioUrl()),
              needed("PLEAT_TWILIO_ACCOUNT", settings.twilioAccount()),
              needed("PLEAT_TWILIO_TOKEN", settings.twilioToken()),
              needed("PLEAT_TWILIO_FROM", settings.twilioFrom()));
      transports.put(Channel.SMS, new Twilio(http(settings), account));
    }
    if (settings.pushUrl().isPresent()) {
      transports.put(
          Channel.PUSH,
          new PushWebhook(
              http(settings),
              web("PLEAT_PUSH_URL", settings.pushUrl().get()),
              needed("PLEAT_PUSH_SECRET", settings.pushSecret()),
              clock));
    }
    return transports;
  }

  /** With no sender the server still starts, and preflight says what is missing. */
  private static Transport email(String url, SendingSettings settings, Vertx vertx) {
    String from = settings.mailFrom().orElse("nobody@sender.invalid");
    try {
      return new Smtp(vertx, parse("PLEAT_SMTP_URL", url), from, settings.sendTimeout());
    } catch (IllegalArgumentException e) {
      throw new StartupProblem("Check PLEAT_SMTP_URL and PLEAT_MAIL_FROM: " + e.getMessage());
    }
  }

  public static URI web(String setting, String url) {
    URI parsed = parse(setting, url);
    if (parsed.getHost() == null || !url.matches("https?://.*")) {
      throw new StartupProblem(setting + " must start with https:// or http://.");
    }
    return parsed;
  }

  /** The address is left out of the error, as it may hold a password. */
  private static URI parse(String setting, String url) {
    try {
      return new URI(url);
    } catch (URISyntaxException e) {
      throw new StartupProblem(
          setting + " is not a valid address: " + e.getReason() + ". Percent-encode a password.");
    }
  }

  private static String needed(String setting, Optional<String> value) {
    return value.orElseThrow(() -> new StartupProblem(setting + " must be set too."));
  }

  /** Connecting gives up first, so that a dead host is told apart from a lost answer. */
  private static HttpClient http(SendingSettings settings) {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .connectTimeout(settings.sendTimeout().dividedBy(3))
        .build();
  }
}
