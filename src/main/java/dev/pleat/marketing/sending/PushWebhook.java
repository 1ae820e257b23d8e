package dev.pleat.marketing.sending;

import dev.pleat.json.Json;
import dev.pleat.outbound.SignedPost;
import io.smallrye.mutiny.Uni;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;

/** Push notifications, posted as signed JSON to a service that holds the devices' credentials. */
public final class PushWebhook implements Transport {
  private static final int GONE = 410;

  private final HttpClient http;
  private final URI url;
  private final String secret;
  private final Clock clock;

  public PushWebhook(HttpClient http, URI url, String secret, Clock clock) {
    this.http = http;
    this.url = url;
    this.secret = secret;
    this.clock = clock;
  }

  @Override
  public Uni<Handover> send(Envelope envelope) {
    String body =
        Json.write(
            Json.object()
                .put("id", envelope.id())
                .put("customer", envelope.customer())
                .put("token", envelope.address())
                .put("title", envelope.content().subject())
                .put("body", envelope.content().text()));
    HttpRequest request = SignedPost.to(url, secret, envelope.id(), body, clock.instant()).build();
    return Uni.createFrom()
        .completionStage(() -> http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
        .map(
            response ->
                response.statusCode() == GONE
                    ? new Handover(Handover.Result.BOUNCED, "The device's token is gone.")
                    : Handover.ofStatus(response.statusCode(), ""));
  }
}
