package dev.pleat.marketing.content;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.brand.Brand;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a template can name. */
final class Variables {
  private Variables() {}

  /** A blank is left out, so that it is nil, and false in an {@code if}. */
  static Map<String, Object> of(Profile customer, Brand brand, String unsubscribeUrl) {
    Map<String, Object> person = new HashMap<>(customer.variables());
    Map<String, Object> sender = new HashMap<>(brand(brand));
    person.values().removeIf(""::equals);
    sender.values().removeIf(""::equals);
    return Map.of("customer", person, "brand", sender, "unsubscribe_url", unsubscribeUrl);
  }

  /** Every name, each with a made-up value of the right kind. */
  static Map<String, Object> example(List<String> attributes, Brand brand) {
    var customer =
        new Profile(
            0,
            "1042",
            "ada@example.com",
            "+447700900123",
            "Ada",
            "Byron",
            "Portugal",
            ZoneOffset.UTC,
            List.of(),
            attributes.stream().collect(Collectors.toMap(name -> name, name -> "text")),
            new BigDecimal("1250.50"),
            6,
            LocalDate.of(2025, 3, 14),
            120L,
            45L,
            new Profile.Prediction("at_risk", 2, 4, 5, 0.62, 1.8, new BigDecimal("340.00")),
            List.of(new Profile.Product("A-17", "Linen apron", new BigDecimal("24.00"))));
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("customer", customer.variables());
    all.put("brand", brand(brand));
    all.put("unsubscribe_url", "https://shop.example/unsubscribe");
    return all;
  }

  private static Map<String, Object> brand(Brand brand) {
    return new TreeMap<>(
        Map.of(
            "name", brand.name(),
            "website", brand.website(),
            "postal_address", brand.postalAddress()));
  }
}
