package dev.pleat.schedule;

import static java.util.Objects.requireNonNull;

import dev.pleat.json.Json;
import dev.pleat.outbound.Mailbox;
import dev.pleat.outbound.SignedPost;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import io.vertx.ext.mail.MailClient;
import io.vertx.ext.mail.MailMessage;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/**
 * Takes a run's result to a webhook or to email addresses. Each method fails unless it was
 * accepted.
 */
public final class Courier {
  public static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Vertx vertx;
  private final Optional<Mailbox> mailbox;
  private final Clock clock;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Courier(Vertx vertx, Optional<Mailbox> mailbox, Clock clock) {
    this.vertx = vertx;
    this.mailbox = mailbox;
    this.clock = clock;
  }

  Uni<?> post(Tasks.Task task, RunResult result) {
    Schedule schedule = task.schedule();
    Schedule.Webhook webhook =
        requireNonNull(schedule.webhook(), "The schedule no longer has a webhook");
    String body =
        Json.write(
            Json.object()
                .put("agent", schedule.agent())
                .put("schedule", schedule.name())
                .put("dueAt", task.due().toString())
                .put("threadId", task.thread())
                .put("outcome", result.outcome())
                .put("text", result.text()));
    HttpRequest request =
        SignedPost.to(webhook.url(), webhook.secret(), task.thread(), body, clock.instant())
            .timeout(TIMEOUT)
            .build();
    return Uni.createFrom()
        .completionStage(() -> http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
        .invoke(
            response -> {
              if (response.statusCode() / 100 != 2) {
                throw new IllegalStateException("The webhook answered " + response.statusCode());
              }
            });
  }

  Uni<?> mail(Tasks.Task task, RunResult result) {
    Mailbox from = mailbox.orElseThrow();
    Schedule schedule = task.schedule();
    MailMessage mail =
        from.head(new MailMessage(), schedule.title(task.due()), task.thread())
            .setTo(schedule.emails())
            .addHeader("Auto-Submitted", "auto-generated")
            .setText(
                "%s\n\n-- \nWritten by the agent %s, in its thread %s.\n"
                    .formatted(result.text(), schedule.agent(), task.thread()));
    MailClient client = MailClient.create(vertx, from.config());
    return Uni.createFrom()
        .completionStage(() -> client.sendMail(mail).toCompletionStage())
        .eventually(
            () -> {
              client.close();
            });
  }
}
