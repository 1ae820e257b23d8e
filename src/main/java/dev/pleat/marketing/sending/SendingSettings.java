package dev.pleat.marketing.sending;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.time.Duration;
import java.util.Optional;

/** Where messages go. A channel with no provider keeps them in the local outbox. */
@ConfigMapping(prefix = "pleat")
public interface SendingSettings {
  /** Such as {@code smtp://user:password@host:587} or {@code smtps://host}. */
  Optional<String> smtpUrl();

  /** Such as {@code Shop <hello@shop.example>}. */
  Optional<String> mailFrom();

  /** Where recipients reach this server. */
  Optional<String> publicUrl();

  Optional<String> twilioAccount();

  Optional<String> twilioToken();

  /** A phone number, or the id of a messaging service. */
  Optional<String> twilioFrom();

  @WithDefault("https://api.twilio.com")
  String twilioUrl();

  Optional<String> pushUrl();

  Optional<String> pushSecret();

  /** Such as {@code 14/s} or {@code 5000/h}. */
  Optional<String> emailRate();

  Optional<String> smsRate();

  Optional<String> pushRate();

  /** The password with which Amazon SES and Postmark post their reports. */
  Optional<String> webhookSecret();

  /** The public key that verifies SendGrid's reports. */
  Optional<String> sendgridWebhookKey();

  /** How long a provider has to take a message. */
  @WithDefault("30s")
  Duration sendTimeout();
}
