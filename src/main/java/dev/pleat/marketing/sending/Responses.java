package dev.pleat.marketing.sending;

import dev.pleat.json.Json;
import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.CampaignHistory.Response;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;

/** Records what recipients do. Each thing counts once, and nothing done to a test counts at all. */
@Singleton
public record Responses(Shop shop, Links links) {

  private record Sent(String id, Slot slot, Channel channel, String address, Rendered content) {}

  void opened(String token) {
    record(find(Links.Purpose.OPEN, token), Response.OPENED, "opened_at");
  }

  /** Where a link leads. Only the ledger says so, so a token cannot be made to lead elsewhere. */
  String destination(String token, int position) {
    List<String> destinations = find(Links.Purpose.CLICK, token).content().links();
    if (position < 0 || position >= destinations.size()) {
      throw Refusal.notFound("This message has no such link.");
    }
    return Links.ascii(destinations.get(position));
  }

  /** A click is an open too, as many readers load no images. */
  void clicked(String token) {
    record(find(Links.Purpose.CLICK, token), Response.CLICKED, "opened_at", "clicked_at");
  }

  /** False for a test, whose link must not unsubscribe the customer that it was rendered for. */
  boolean unsubscribe(String token) {
    Sent message = find(Links.Purpose.UNSUBSCRIBE, token);
    if (isTest(message)) {
      return false;
    }
    Instant now = shop.clock().instant();
    shop.change(
        sql -> {
          Consent.unsubscribe(sql, message.slot().customer(), message.channel(), now);
          Consent.suppress(sql, message.channel(), message.address(), "unsubscribed", now);
        });
    record(message, Response.UNSUBSCRIBED, "unsubscribed_at");
    return true;
  }

  /** Stops all sending to an address. */
  void suppress(Channel channel, String address, String reason) {
    shop.change(sql -> Consent.suppress(sql, channel, address, reason, shop.clock().instant()));
  }

  private void record(Sent message, Response response, String... columns) {
    if (isTest(message)) {
      return;
    }
    long now = shop.clock().instant().getEpochSecond();
    shop.change(
        sql -> {
          Ledger.lock(sql);
          for (String column : columns) {
            sql.update(
                "UPDATE messages SET %1$s = ?, news = 1 WHERE id = ? AND %1$s IS NULL"
                    .formatted(column),
                now,
                message.id());
          }
          Slot slot = message.slot();
          CampaignHistory.responded(
              sql, slot.mailing(message.channel()), slot.customer(), response);
        });
  }

  private static boolean isTest(Sent message) {
    return message.slot().entry() == 0;
  }

  private Sent find(Links.Purpose purpose, String token) {
    String id = links.verify(purpose, token);
    return shop.read(
            sql ->
                sql.first(
                    "SELECT * FROM messages WHERE id = ?",
                    row ->
                        new Sent(
                            id,
                            Slot.read(row),
                            Channel.of(row.getString("channel")),
                            row.getString("address"),
                            Json.read(row.getString("content"), Rendered.class)),
                    id))
        .orElseThrow(() -> Refusal.notFound("This message is no longer known."));
  }
}
