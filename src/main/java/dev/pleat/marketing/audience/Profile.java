package dev.pleat.marketing.audience;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.product.Product;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about one customer, as of the shop's date.
 *
 * @param id Pleat's own number for the customer
 * @param customerId the shop's id, if a file gave one
 * @param zone where the customer is, else the shop's zone
 * @param prediction null for someone who has never bought
 * @param recommendations up to three, best first; the best sellers for someone who has never bought
 */
public record Profile(
    long id,
    @Nullable String customerId,
    @Nullable String email,
    @Nullable String phone,
    @Nullable String firstName,
    @Nullable String lastName,
    @Nullable String country,
    ZoneId zone,
    List<String> reachableBy,
    Map<String, String> attributes,
    BigDecimal netSpend,
    long orders,
    @Nullable LocalDate lastPurchase,
    @Nullable Long daysSinceLastPurchase,
    @Nullable Long usualGapDays,
    @Nullable Prediction prediction,
    List<Product> recommendations) {

  /** The scores and forecasts. The forecasts are null where there was too little data to fit. */
  public record Prediction(
      String valueTier,
      int recencyScore,
      int frequencyScore,
      int monetaryScore,
      @Nullable Double probabilityActive,
      @Nullable Double expectedPurchases,
      @Nullable BigDecimal predictedValue) {}

  /**
   * The profile as plain maps, lists, text and numbers, for a template. Every customer has the same
   * keys, and a blank is the empty string. Only the keys inside {@code attributes} vary.
   */
  public Map<String, Object> variables(String website) {
    Map<String, Object> all = new LinkedHashMap<>();
    BiConsumer<String, @Nullable Object> put =
        (key, value) -> all.put(key, requireNonNullElse(value, ""));
    put.accept("id", customerId);
    put.accept("email", email);
    put.accept("phone", phone);
    put.accept("first_name", firstName);
    put.accept("last_name", lastName);
    put.accept("country", country);
    put.accept("attributes", attributes);
    put.accept("net_spend", netSpend);
    put.accept("orders", orders);
    put.accept("last_purchase_date", Objects.toString(lastPurchase, ""));
    put.accept("days_since_last_purchase", daysSinceLastPurchase);
    put.accept("usual_gap_days", usualGapDays);
    Optional<Prediction> known = Optional.ofNullable(prediction);
    put.accept("value_tier", known.map(Prediction::valueTier).orElse(null));
    put.accept("probability_active", known.map(Prediction::probabilityActive).orElse(null));
    put.accept("expected_purchases", known.map(Prediction::expectedPurchases).orElse(null));
    put.accept("predicted_value", known.map(Prediction::predictedValue).orElse(null));
    put.accept(
        "recommendations",
        recommendations.stream().map(product -> product.on(website).variables()).toList());
    return all;
  }
}
