package dev.pleat.outbound;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.StartTLSOptions;
import io.vertx.ext.mail.mailencoder.EmailAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import java.util.StringJoiner;

/** An account on an SMTP server, and the address that its mail comes from. */
public record Mailbox(MailConfig config, EmailAddress from) {
  private static final int CODE_POINTS_PER_WORD = 9;

  /**
   * Checks the settings, and connects to nothing.
   *
   * @param url {@code smtp://} or {@code smtps://}, with any user and password in it
   * @param from an address, with or without a name
   * @throws IllegalArgumentException if either is malformed
   */
  public static Mailbox of(URI url, String from, Duration timeout) {
    Mailbox mailbox = new Mailbox(configuration(url), new EmailAddress(from));
    mailbox.config.setOwnHostname(mailbox.domain());
    // Connecting gives up first, so that a dead host is told apart from a lost answer.
    mailbox.config.setConnectTimeout((int) timeout.toMillis() / 3);
    mailbox.config.setIdleTimeout((int) timeout.toSeconds() + 1);
    return mailbox;
  }

  /** Gives a message its sender, subject and id. */
  public MailMessage head(MailMessage mail, String subject, String id) {
    return mail.setFrom(from.getEmail())
        .addHeader("From", sender())
        .addHeader("Subject", headerText(subject))
        .addHeader("Message-ID", "<" + id + "@" + domain() + ">");
  }

  private static MailConfig configuration(URI url) {
    boolean tls = "smtps".equals(url.getScheme());
    if (url.getHost() == null || !(tls || "smtp".equals(url.getScheme()))) {
      throw new IllegalArgumentException(
          "the address must look like smtp://user:password@host:587 or smtps://host:465.");
    }
    // The client checks the certificate's name only if no way to check it is set here.
    var config =
        new MailConfig()
            .setHostname(url.getHost())
            .setPort(url.getPort() > 0 ? url.getPort() : tls ? 465 : 25)
            .setSsl(tls)
            .setPipelining(false);
    if (url.getUserInfo() != null) {
      String[] login = url.getUserInfo().split(":", 2);
      config.setLogin(LoginOption.REQUIRED).setUsername(login[0]);
      config.setPassword(login.length > 1 ? login[1] : "");
      // A password crosses a network only under TLS.
      if (!tls && !Set.of("localhost", "127.0.0.1", "[::1]").contains(url.getHost())) {
        config.setStarttls(StartTLSOptions.REQUIRED);
      }
    }
    return config;
  }

  private String domain() {
    return from.getEmail().substring(from.getEmail().lastIndexOf('@') + 1);
  }

  private String sender() {
    String name = from.getName().replaceAll("[\"\\\\]", "");
    String encoded = headerText(name);
    return name.isEmpty()
        ? from.getEmail()
        : (encoded.equals(name) ? '"' + name + '"' : encoded) + " <" + from.getEmail() + ">";
  }

  /** RFC 2047. The client's own encoder splits an emoji in two, and folds with a bare line feed. */
  private static String headerText(String text) {
    if (text.matches("[ -~]*") && !text.contains("=?")) {
      return text;
    }
    int[] points = text.codePoints().toArray();
    var words = new StringJoiner("\r\n ");
    for (int i = 0; i < points.length; i += CODE_POINTS_PER_WORD) {
      var piece = new String(points, i, Math.min(CODE_POINTS_PER_WORD, points.length - i));
      words.add("=?UTF-8?B?" + Base64.getEncoder().encodeToString(piece.getBytes(UTF_8)) + "?=");
    }
    return words.toString();
  }
}
