package dev.pleat.marketing.content;

import dev.pleat.marketing.content.EventItems.Item;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cart, as its events change it. */
final class Cart {
  private final List<Item> items = new ArrayList<>();
  private @Nullable BigDecimal statedTotal;
  private @Nullable String link;

  void add(Item item) {
    change(item, item.quantity());
  }

  void remove(Item item) {
    change(item, item.quantity().negate());
  }

  void replace(List<Item> all, @Nullable BigDecimal total) {
    items.clear();
    items.addAll(all);
    statedTotal = total;
  }

  void foundAt(@Nullable String newer) {
    link = newer == null ? link : newer;
  }

  /** Empty if there is nothing in it. */
  Optional<Map<String, Object>> variables() {
    return items.isEmpty()
        ? Optional.empty()
        : Optional.of(Variables.cart(link, statedTotal == null ? sum() : statedTotal, items));
  }

  private void change(Item item, BigDecimal by) {
    statedTotal = null;
    if (items.stream().noneMatch(held -> same(held, item))) {
      items.add(item.times(BigDecimal.ZERO));
    }
    items.replaceAll(held -> same(held, item) ? held.times(held.quantity().add(by)) : held);
    items.removeIf(held -> held.quantity().signum() <= 0);
  }

  private static boolean same(Item one, Item other) {
    return one.product().sku().equals(other.product().sku());
  }

  /** Unknown if any price is. */
  private @Nullable BigDecimal sum() {
    BigDecimal sum = BigDecimal.ZERO;
    for (Item item : items) {
      BigDecimal price = item.product().price();
      if (price == null) {
        return null;
      }
      sum = sum.add(price.multiply(item.quantity()));
    }
    return sum;
  }
}
