package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.sending.Handover.Result;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.ext.mail.LoginOption;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailConfig;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.SMTPException;
import io.vertx.ext.mail.StartTLSOptions;
import io.vertx.ext.mail.mailencoder.EmailAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Email through an SMTP server. */
public final class Smtp implements Transport {

  private static final int CODE_POINTS_PER_WORD = 9;

  /**
   * Every send starts here. The client's pool loses a request that comes from another thread while
   * its last connection is closing.
   */
  private final Context context;

  private final MailClient client;
  private final EmailAddress from;
  private final Duration loginTimeout;

  /**
   * Connects only once there is something to send.
   *
   * @param url {@code smtp://} or {@code smtps://}, with any user and password in it
   * @param from an address, with or without a name
   */
  public Smtp(Vertx vertx, URI url, String from, Duration timeout) {
    this.from = new EmailAddress(from);
    MailConfig config = configuration(url).setOwnHostname(domain());
    // Connecting gives up first, so that a dead host is told apart from a lost answer.
    config.setConnectTimeout((int) timeout.toMillis() / 3);
    config.setIdleTimeout((int) timeout.toSeconds() + 1);
    this.loginTimeout = timeout.dividedBy(2);
    this.context = vertx.getOrCreateContext();
    this.client = MailClient.create(vertx, config);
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
      if (!tls && !Transports.isLoopback(url.toString())) {
        config.setStarttls(StartTLSOptions.REQUIRED);
      }
    }
    return config;
  }

  @Override
  public Uni<Handover> send(Envelope envelope) {
    var mail = new Mail();
    mail.setFrom(from.getEmail())
        .setTo(envelope.address())
        .setText(envelope.content().text())
        .setHtml(envelope.content().html())
        .addHeader("From", sender())
        .addHeader("Subject", headerText(requireNonNullElse(envelope.content().subject(), "")))
        .addHeader("Message-ID", "<" + envelope.id() + "@" + domain() + ">")
        .addHeader(Postmark.ID_HEADER, envelope.id());
    envelope.headers().forEach(mail::addHeader);
    return Uni.createFrom()
        .<Handover>emitter(
            answer -> context.runOnContext(ignored -> start(mail, answer::complete)));
  }

  private void start(Mail mail, Consumer<Handover> answer) {
    Vertx vertx = context.owner();
    long timer =
        vertx.setTimer(
            loginTimeout.toMillis(),
            late -> {
              if (mail.withdraw()) {
                answer.accept(
                    new Handover(Result.DEFERRED, "The mail server did not answer in time."));
              }
            });
    client
        .sendMail(mail)
        .onComplete(
            sent -> {
              vertx.cancelTimer(timer);
              answer.accept(sent.succeeded() ? Handover.ACCEPTED : failure(mail, sent.cause()));
            });
  }

  private static Handover failure(Mail mail, Throwable cause) {
    boolean unsent = mail.withdraw();
    if (cause instanceof SMTPException reply) {
      return new Handover(meaning(reply, unsent), String.valueOf(reply.getMessage()));
    }
    return unsent
        ? new Handover(Result.DEFERRED, "The mail server could not be reached: " + cause)
        : Handover.after(cause);
  }

  /**
   * A reply, whatever it says, proves that the server did not take the message. The client tells
   * which command was refused only in its words.
   */
  private static Result meaning(SMTPException reply, boolean atLogin) {
    if (!reply.isPermanent()) {
      return Result.DEFERRED;
    }
    String command = String.valueOf(reply.getMessage());
    var words = new MailReply(reply.getReplyMessage());
    if (atLogin || command.startsWith("sender") || words.blamesTheSender()) {
      return Result.SENDER_REFUSED;
    }
    return command.startsWith("recipient") && words.blamesTheMailbox()
        ? Result.BOUNCED
        : Result.REFUSED;
  }

  /**
   * A message that knows whether it can have left. The client fails in the same way wherever a
   * connection breaks, but it reads the text only after the greeting, TLS and the login.
   */
  private static final class Mail extends MailMessage {
    private boolean begun;
    private boolean withdrawn;

    @Override
    public synchronized String getText() {
      if (withdrawn) {
        throw new IllegalStateException("The message was withdrawn.");
      }
      begun = true;
      return super.getText();
    }

    /** True if the client has not begun to send it. Then it never will. */
    synchronized boolean withdraw() {
      withdrawn = !begun;
      return withdrawn;
    }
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
