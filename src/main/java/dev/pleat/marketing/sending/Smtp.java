package dev.pleat.marketing.sending;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.sending.Handover.Result;
import dev.pleat.outbound.Mailbox;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailMessage;
import io.vertx.ext.mail.SMTPException;
import java.net.URI;
import java.time.Duration;
import java.util.function.Consumer;

/** Email through an SMTP server. */
public final class Smtp implements Transport {

  /**
   * Every send starts here. The client's pool loses a request that comes from another thread while
   * its last connection is closing.
   */
  private final Context context;

  private final MailClient client;
  private final Mailbox mailbox;
  private final Duration loginTimeout;

  /**
   * Connects only once there is something to send.
   *
   * @param url {@code smtp://} or {@code smtps://}, with any user and password in it
   * @param from an address, with or without a name
   */
  public Smtp(Vertx vertx, URI url, String from, Duration timeout) {
    this.mailbox = Mailbox.of(url, from, timeout);
    this.loginTimeout = timeout.dividedBy(2);
    this.context = vertx.getOrCreateContext();
    this.client = MailClient.create(vertx, mailbox.config());
  }

  @Override
  public Uni<Handover> send(Envelope envelope) {
    var mail = new Mail();
    mailbox
        .head(mail, requireNonNullElse(envelope.content().subject(), ""), envelope.id())
        .setTo(envelope.address())
        .setText(envelope.content().text())
        .setHtml(envelope.content().html())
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
}
