package dev.pleat.marketing.sending;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.shop.Channel;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The ways out of this server.
 *
 * @param transports a channel with none keeps its messages in the local outbox
 * @param hasSender whether email has an address to come from
 * @param publicUrl where recipients reach this server, with no slash at its end
 * @param timeout how long a provider has to take a message
 * @param rates a channel with none sends as fast as its provider answers
 */
public record Providers(
    Map<Channel, Transport> transports,
    boolean hasSender,
    Optional<String> publicUrl,
    Duration timeout,
    Map<Channel, Rate> rates) {

  public boolean isReal(Channel channel) {
    return transports.containsKey(channel);
  }

  /**
   * Whether a message on this channel can report being opened. Only an email reports clicks too.
   */
  public boolean tracks(Channel channel) {
    return channel == Channel.IN_APP || (channel == Channel.EMAIL && publicUrl.isPresent());
  }

  /** What must be set before a message may really be sent on a channel. */
  public List<String> missing(Channel channel, Brand brand) {
    List<String> missing = new ArrayList<>();
    if (channel != Channel.EMAIL) {
      return missing;
    }
    if (!hasSender) {
      missing.add("Email has no sender: the operator must set PLEAT_MAIL_FROM.");
    }
    if (brand.postalAddress().isEmpty()) {
      missing.add("Email needs a postal address: the user must set it in the brand's settings.");
    }
    if (publicUrl.isEmpty() && brand.unsubscribeUrl().isEmpty()) {
      missing.add(
          "Email has no working unsubscribe: the operator must set PLEAT_PUBLIC_URL, or the user an unsubscribe address in the brand's settings.");
    }
    return missing;
  }

  /** Hands a message over. It never fails: whatever goes wrong is in the result. */
  CompletableFuture<Handover> send(Channel channel, Envelope envelope) {
    return Uni.createFrom()
        .deferred(() -> requireNonNull(transports.get(channel)).send(envelope))
        .ifNoItem()
        .after(timeout)
        .fail()
        .onFailure()
        .recoverWithItem(Handover::after)
        .subscribeAsCompletionStage();
  }
}
