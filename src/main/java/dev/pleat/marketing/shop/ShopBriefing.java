package dev.pleat.marketing.shop;

import dev.pleat.tool.Briefing;
import io.smallrye.mutiny.Uni;
import java.util.StringJoiner;

/** Tells the model the date, currency, zone and range of the data. */
public record ShopBriefing(Shop shop) implements Briefing {

  @Override
  public String title() {
    return "Shop";
  }

  @Override
  public Uni<String> text(String user) {
    return shop.database().run(() -> describe(shop.status()));
  }

  static String describe(ShopStatus status) {
    StringJoiner text = new StringJoiner(" ");
    text.add("As-of date: " + status.asOf() + ".");
    text.add(
        status.currency() == null
            ? "Currency: not set, so write amounts with no symbol."
            : "Currency: " + status.currency() + ".");
    text.add("Time zone: " + status.zone() + ".");
    text.add(
        status.firstOrder() == null
            ? "No orders yet: ask the user to import them."
            : "Orders from %s through %s.".formatted(status.firstOrder(), status.horizon()));
    if (status.synthetic()) {
      text.add("This is a synthetic sample shop: say so when you quote its figures.");
    }
    return text.toString();
  }
}
