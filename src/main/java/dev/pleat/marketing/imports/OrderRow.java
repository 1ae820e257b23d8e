package dev.pleat.marketing.imports;

import dev.pleat.marketing.imports.Statuses.Meaning;
import dev.pleat.marketing.shop.Money;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of an orders file: a line, the order's own figures, or both. Amounts are in millionths.
 *
 * @param status null if the row has none
 */
record OrderRow(
    String reference,
    @Nullable Long placedAt,
    @Nullable String customerId,
    @Nullable String email,
    @Nullable String phone,
    @Nullable String country,
    @Nullable Line line,
    @Nullable Long total,
    long refunded,
    @Nullable Meaning status) {

  private static final long ONE = 1_000_000;

  /** A product on an order. */
  record Line(String sku, String name, long quantity, long price, long amount) {
    boolean isPurchase() {
      return quantity > 0 && price > 0;
    }

    Line returned() {
      return new Line(sku, name, -Math.abs(quantity), Math.abs(price), -Math.abs(amount));
    }
  }

  static OrderRow read(Cells row, @Nullable Meaning status, RowType type) {
    Long placedAt = row.optionalTime();
    String customerId = row.customerId();
    String email = row.email();
    // Beside an id or an address, a phone number that cannot be read costs nothing.
    String phone =
        customerId == null && email == null
            ? row.checked(Column.PHONE, Texts::phone, "a phone number")
            : row.text(Column.PHONE).isEmpty() ? null : Texts.phone(row.text(Column.PHONE));
    String reference =
        row.header().has(Column.ORDER)
            ? row.id(Column.ORDER)
            : Stream.of(customerId, email, phone).filter(Objects::nonNull).findFirst().orElse("")
                + "@"
                + row.date();
    if (reference == null) {
      throw row.bad(Column.ORDER, "is not an order number.");
    }
    Long total = row.optionalMicros(Column.TOTAL);
    // Shops leave out the amounts of an order that was never paid.
    boolean unpaid = Meaning.isUnpaid(status);
    Line line = line(row, unpaid);
    if (line == null && total == null && !unpaid) {
      throw new BadRow("The row has no price, amount or total.");
    }
    boolean numbered = row.header().has(Column.ORDER);
    if (type == RowType.REFUND) {
      total = total == null ? null : Long.valueOf(-Math.abs(total));
      line = line == null ? null : line.returned();
      // It may carry the number of the sale, which it must not replace.
      reference += numbered ? " refund " + row.time() : "";
    }
    if (line == null && total != null && !numbered) {
      // With no order numbers, two totals at the same moment are two sales.
      line = new Line("", "", ONE, total, total);
      total = null;
    }
    long refunded = refunded(row, total);
    if (total != null && total < 0) {
      refunded = -total;
      total = 0L;
    } else if (total == null && line != null && line.amount() < 0) {
      // The row is itself the refund, which a column of refunds only repeats.
      refunded = 0;
    }
    return new OrderRow(
        reference,
        placedAt,
        customerId,
        email,
        phone,
        row.country(),
        line,
        total,
        refunded,
        status);
  }

  OrderRow withReference(String other) {
    return new OrderRow(
        other, placedAt, customerId, email, phone, country, line, total, refunded, status);
  }

  /** The row's total, or else its line's amount. */
  long value() {
    return total != null ? total : line == null ? 0 : line.amount();
  }

  /** Whether no money was taken for it. */
  boolean isUnpaid() {
    return Meaning.isUnpaid(status);
  }

  /** Whether all its money was given back. A row with a negative value is itself the refund. */
  boolean isRefunded() {
    return value() > 0 && (refunded == value() || (refunded == 0 && status == Meaning.REFUNDED));
  }

  /** A column of refunds may hold yes or no, which {@link Statuses} reads. */
  private static long refunded(Cells row, @Nullable Long total) {
    // Etsy gives what is left after a refund, and 0 where there was none.
    Long adjusted = row.optionalMicros(Column.ADJUSTED_TOTAL);
    if (total != null && adjusted != null && adjusted > 0) {
      return total - adjusted;
    }
    String text = row.text(Column.REFUNDED);
    boolean word = Texts.isNo(text) || (Texts.isYes(text) && !Character.isDigit(text.charAt(0)));
    return Texts.isNothing(text) || word ? 0 : Math.abs(row.micros(Column.REFUNDED));
  }

  private static @Nullable Line line(Cells row, boolean unpaid) {
    Header header = row.header();
    Column priced = header.has(Column.PRICE) ? Column.PRICE : Column.AMOUNT;
    if (!header.has(priced)
        || ((unpaid || header.has(Column.TOTAL)) && row.text(priced).isEmpty())) {
      return null;
    }
    String name = row.text(Column.PRODUCT);
    String code = row.id(Column.SKU);
    String sku = code == null ? Texts.key(name) : code;
    long quantity = header.has(Column.QUANTITY) ? row.micros(Column.QUANTITY) : ONE;
    long value = row.micros(priced);
    try {
      if (priced == Column.PRICE) {
        return new Line(sku, name, quantity, value, times(quantity, value));
      }
      long price = quantity == 0 ? 0 : Math.round((double) value / quantity * ONE);
      return new Line(sku, name, quantity, price, value);
    } catch (ArithmeticException e) {
      throw row.bad(priced, "times the quantity is too large.");
    }
  }

  private static long times(long quantity, long price) {
    return quantity % ONE == 0
        ? Math.multiplyExact(quantity / ONE, price)
        : Money.micros(Money.exact(quantity).multiply(Money.exact(price)));
  }
}
