package dev.pleat.marketing.shop;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** Says what data there is. */
@Path("/v1/shop")
public class ShopRoutes {

  private final Shop shop;

  ShopRoutes(Shop shop) {
    this.shop = shop;
  }

  /** The shop's calendar, with counts of all that was imported. */
  public record Overview(
      @JsonUnwrapped ShopStatus status,
      boolean hasData,
      long customers,
      long products,
      long orders,
      long campaigns,
      long events) {}

  @GET
  public Overview overview() {
    return shop.read(
        sql ->
            new Overview(
                shop.status(sql),
                Shop.hasData(sql),
                sql.number("SELECT COUNT(*) FROM customers"),
                sql.number("SELECT COUNT(*) FROM catalogue"),
                sql.number("SELECT COUNT(*) FROM orders"),
                sql.number("SELECT COUNT(*) FROM past_campaigns"),
                sql.number("SELECT COUNT(*) FROM customer_events")));
  }
}
