package dev.pleat.marketing.imports;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The headers of an orders file whose meaning depends on which others stand beside them. */
final class Layouts {
  private Layouts() {}

  /**
   * The header to try first for some columns. An empty one leaves the column out.
   *
   * @param keys the file's headers, as their letters and digits
   * @param chosen the user's own mapping
   */
  static Map<Column, String> preferred(List<String> keys, Map<Column, String> chosen) {
    Predicate<String> has = pattern -> keys.stream().anyMatch(key -> key.matches(pattern));
    Map<Column, String> headers = new EnumMap<>(Column.class);
    if (has.test("lineitem.*|financialstatus")) {
      // Shopify.
      headers.put(Column.ORDER, "name");
    } else if ((has.test("amountrefunded")
            || keys.containsAll(List.of("purchasedate", "grandtotal")))
        && !has.test("order(id|no|number)?|incrementid")) {
      // Stripe and Magento.
      headers.put(Column.ORDER, "id");
    }
    List<Column> money = List.of(Column.AMOUNT, Column.TOTAL, Column.REFUNDED, Column.CURRENCY);
    if (keys.containsAll(List.of("convertedamount", "convertedamountrefunded", "convertedcurrency"))
        && money.stream().noneMatch(chosen::containsKey)) {
      // Stripe's Amount is in each buyer's currency, and these are in the shop's.
      headers.put(Column.AMOUNT, "convertedamount");
      headers.put(Column.REFUNDED, "convertedamountrefunded");
      headers.put(Column.CURRENCY, "convertedcurrency");
    }
    if (has.test("amazonorderid|quantitypurchased") && has.test("itemprice")) {
      // Amazon's price is that of the whole line.
      headers.put(Column.AMOUNT, "itemprice");
    }
    if (has.test("salesrecordnumber")) {
      // eBay.
      headers.put(Column.TOTAL, "totalprice");
    }
    if (has.test("ordertotal|grandtotal") && has.test("total")) {
      headers.put(Column.TOTAL, "/(order|grand)total/");
      headers.put(Column.AMOUNT, "total");
    }
    if (has.test("netsales")
        && !has.test("(order|grand)?total(amount|collected|paid)?")
        && !chosen.containsKey(Column.AMOUNT)) {
      // Refunds have already been taken off.
      headers.put(Column.REFUNDED, "");
    }
    if (!chosen.getOrDefault(Column.AMOUNT, "").isBlank()) {
      // Either of these would overrule the user's choice.
      headers.put(Column.PRICE, "");
      if (Header.key(chosen.getOrDefault(Column.AMOUNT, "")).matches("(order|grand)?total.*")) {
        headers.put(Column.TOTAL, "");
      }
    }
    headers.keySet().removeAll(chosen.keySet());
    return headers;
  }
}
