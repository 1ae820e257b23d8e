package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Database;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Acts on the links that recipients follow. Nothing done to a test counts. A link may be to a
 * message that the ledger does not have, because it was sent after the backup that is being served.
 */
@Singleton
public record Responses(Shop shop, Links links, Visits visits) {

  void visited(Links.Purpose purpose, String token, int link, String userAgent) {
    find(purpose, token).ifPresent(message -> visits.note(message, link, userAgent));
  }

  /** Where a link leads. Only the ledger says so, so a token cannot be made to lead elsewhere. */
  Optional<String> destination(String token, int position) {
    return find(Links.Purpose.CLICK, token)
        .map(message -> message.content().links())
        .filter(destinations -> position >= 0 && position < destinations.size())
        .map(destinations -> destinations.get(position));
  }

  /** False for a test, whose link must not unsubscribe the customer that it was rendered for. */
  CompletableFuture<Boolean> unsubscribe(String token) {
    Optional<Sent> known = find(Links.Purpose.UNSUBSCRIBE, token);
    Instant now = shop.clock().instant();
    if (known.isEmpty()) {
      Links.Recipient recipient =
          links
              .recipient(token)
              .orElseThrow(
                  () ->
                      Refusal.notFound(
                          "This link is out of date. To unsubscribe, reply to the message, or use the link in a newer one."));
      Ledger.change(
          shop,
          sql ->
              Suppressions.add(
                  sql, recipient.channel(), recipient.address(), Suppressions.UNSUBSCRIBED, now));
      return CompletableFuture.completedFuture(true);
    }
    Sent message = known.get();
    if (message.isTest()) {
      return CompletableFuture.completedFuture(false);
    }
    Ledger.change(
        shop,
        sql ->
            Suppressions.add(
                sql, message.channel(), message.address(), Suppressions.UNSUBSCRIBED, now));
    Database.Work<Boolean> record =
        sql -> {
          message.stamp(sql, "unsubscribed_at", now);
          message.tellHistory(sql, CampaignHistory.Response.UNSUBSCRIBED);
          return true;
        };
    return Consent.unsubscribe(shop, message.slot().customer(), message.channel())
        .thenApply(withdrawn -> Ledger.write(shop, record));
  }

  private Optional<Sent> find(Links.Purpose purpose, String token) {
    String id = links.verify(purpose, token);
    return shop.read(sql -> Sent.find(sql, id));
  }
}
