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
import java.util.Set;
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
      // Twilio refuses a message whose callback it could never reach.
      Optional<String> callbacks =
          publicUrl(settings).filter(url -> !isLoopback(url) || isLoopback(settings.twilioUrl()));
      transports.put(Channel.SMS, new Twilio(http(settings), account, callbacks));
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

  public static Map<Channel, Rate> rates(SendingSettings settings) {
    Map<Channel, Rate> rates = new EnumMap<>(Channel.class);
    settings
        .emailRate()
        .ifPresent(text -> rates.put(Channel.EMAIL, Rate.of("PLEAT_EMAIL_RATE", text)));
    settings.smsRate().ifPresent(text -> rates.put(Channel.SMS, Rate.of("PLEAT_SMS_RATE", text)));
    settings
        .pushRate()
        .ifPresent(text -> rates.put(Channel.PUSH, Rate.of("PLEAT_PUSH_RATE", text)));
    return rates;
  }

  /** Where recipients reach this server, with no slash at its end. */
  public static Optional<String> publicUrl(SendingSettings settings) {
    return settings
        .publicUrl()
        .map(url -> web("PLEAT_PUBLIC_URL", url).toString().replaceFirst("/+$", ""));
  }

  public static boolean isLoopback(String url) {
    return Set.of("localhost", "127.0.0.1", "[::1]").contains(URI.create(url).getHost());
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

  private static URI web(String setting, String url) {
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
