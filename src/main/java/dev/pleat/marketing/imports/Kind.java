package dev.pleat.marketing.imports;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a file holds. */
public enum Kind {
  ORDERS(List.of(List.of(Column.DATE), List.of(Column.PRICE, Column.AMOUNT, Column.TOTAL))),
  CUSTOMERS(List.of(List.of(Column.CUSTOMER_ID, Column.EMAIL, Column.PHONE))),
  CAMPAIGNS(List.of(List.of(Column.CAMPAIGN, Column.CAMPAIGN_ID))),
  EVENTS(
      List.of(
          List.of(Column.EVENT), List.of(Column.DATE), List.of(Column.CUSTOMER_ID, Column.EMAIL))),
  PRODUCTS(
      List.of(
          List.of(Column.SKU, Column.PRODUCT),
          List.of(
              Column.PRICE,
              Column.IMAGE,
              Column.URL,
              Column.CATEGORY,
              Column.STOCK,
              Column.IN_STOCK)));

  @SuppressWarnings("ImmutableEnumChecker") // Both levels are made by List.of.
  private final List<List<Column>> needs;

  Kind(List<List<Column>> needs) {
    this.needs = needs;
  }

  @JsonValue
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Kind of(String key) {
    return Stream.of(values())
        .filter(kind -> kind.key().equals(key))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.notFound(
                    "'"
                        + key
                        + "' cannot be imported. Use orders, customers, products, campaigns or events."));
  }

  /** A file must have one column from each of these lists. */
  List<List<Column>> needs() {
    return needs;
  }

  /** The columns of this kind, each with the headers that it goes by. */
  Map<Column, List<String>> headers() {
    Map<Column, List<String>> headers = new LinkedHashMap<>();
    Bundled.text("imports/columns.txt")
        .lines()
        .dropWhile(line -> !line.equals("[" + key() + "]"))
        .skip(1)
        .takeWhile(line -> !line.isBlank())
        .forEach(
            line -> {
              List<String> names = List.of(line.split("[:,]"));
              headers.put(Column.valueOf(names.get(0).toUpperCase(Locale.ROOT)), names);
            });
    return headers;
  }
}
