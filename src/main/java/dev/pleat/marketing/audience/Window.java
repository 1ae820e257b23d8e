package dev.pleat.marketing.audience;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.marketing.shop.ShopStatus;
import java.time.LocalDate;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of time that a rule looks at. A bound that is absent does not limit it.
 *
 * @param days only what happened at most this many days before the as-of date
 * @param from the first day
 * @param to the last day
 */
public record Window(@Nullable Integer days, @Nullable LocalDate from, @Nullable LocalDate to) {
  static final Window EVER = new Window(null, null, null);

  /** Its first second. */
  long start(ShopStatus shop) {
    if (days != null) {
      return shop.startOf(shop.asOf().minusDays(days));
    }
    return from == null ? Long.MIN_VALUE : shop.startOf(from);
  }

  /** The first second after it. */
  long end(ShopStatus shop) {
    return to == null ? Long.MAX_VALUE : shop.endOf(to);
  }

  void writeTo(ObjectNode json) {
    Optional.ofNullable(days).ifPresent(count -> json.put("within_days", count));
    Optional.ofNullable(from).ifPresent(day -> json.put("from", day.toString()));
    Optional.ofNullable(to).ifPresent(day -> json.put("to", day.toString()));
  }

  void describeTo(StringJoiner text) {
    Optional.ofNullable(days).ifPresent(count -> text.add("in the last " + count + " days"));
    Optional.ofNullable(from).ifPresent(day -> text.add("from " + day));
    Optional.ofNullable(to).ifPresent(day -> text.add("through " + day));
  }
}
