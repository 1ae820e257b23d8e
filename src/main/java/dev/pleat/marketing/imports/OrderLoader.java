package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.imports.Statuses.Meaning;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.tool.Refusal;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stores orders, holding one at a time. Each carries the version of the import that wrote it: one
 * from an earlier import is replaced, and one from this import, met again further down, is added
 * to.
 */
final class OrderLoader implements Loader {
  /** With room to spare below what a 64-bit sum of millionths can hold. */
  private static final double MOST_VOLUME = 4e18;

  private static final int MOST_HELD = 10_000;

  private final Job job;
  private final Header header;
  private final Statements statements;
  private final SoldProducts products;
  private final CompleteTo completeTo;
  private final Statuses statuses = new Statuses();
  private final Map<String, Integer> skippedRows = new HashMap<>();
  private final long version;
  private final long now;
  private final long lastIdBefore;
  private long lastId;
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;
  private double volume;
  private boolean comparing;
  private @Nullable String currency;
  private @Nullable Order open;
  private @Nullable OrderRow previous;

  OrderLoader(Job job, Header header) throws SQLException {
    this.job = job;
    this.header = header;
    this.statements = job.statements();
    this.products = new SoldProducts(statements, job.journal());
    this.completeTo = new CompleteTo(job);
    ShopStatus status = job.shop().status(statements.sql());
    this.version = status.version();
    this.now = job.shop().clock().instant().getEpochSecond();
    this.currency = status.currency();
    this.lastIdBefore = job.journal().highestId(Unit.ORDER);
    this.lastId = lastIdBefore;
    this.comparing =
        header.has(Column.PRICE) && header.has(Column.AMOUNT) && !header.has(Column.TOTAL);
    if (header.has(Column.PRICE) && !header.has(Column.QUANTITY)) {
      job.tally().note("No column gives a quantity, so each line counts as one item.");
    }
    if (!header.has(Column.ORDER)) {
      job.tally()
          .note(
              "No column gives an order number, so a customer's rows at one time make one order.");
    }
    if (!header.has(Column.CUSTOMER_ID) && !header.has(Column.EMAIL) && !header.has(Column.PHONE)) {
      job.tally()
          .note(
              "No column gives a customer id, an email address or a phone number, so these orders belong to nobody.");
    }
  }

  @Override
  public boolean load(Cells cells) throws SQLException {
    RowType type = RowType.of(cells);
    if (type == RowType.NOT_AN_ORDER) {
      job.tally().warn(cells.complaint(Column.TYPE, "is not a sale, so the row was left out."));
      return false;
    }
    try {
      Meaning status = statuses.read(cells);
      if (Meaning.isUnpaid(status) && header.has(Column.ORDER) && cells.id(Column.ORDER) == null) {
        job.tally().warn("This unpaid order has no number, and was left out.");
        return false;
      }
      OrderRow row = OrderRow.read(cells, status, type);
      store(header.has(Column.ORDER) ? row : job.identities().erased().disguised(row), cells);
      return true;
    } catch (BadRow bad) {
      String reference = cells.id(Column.ORDER);
      if (reference != null && skippedRows.size() < MOST_HELD) {
        skippedRows.merge(reference, 1, Integer::sum);
      }
      throw bad;
    }
  }

  private void store(OrderRow row, Cells cells) throws SQLException {
    if (!row.isUnpaid()) {
      checkCurrency(cells);
    }
    checkVolume(row);
    compareAmounts(row, cells);
    Order order = open;
    if (order == null || !order.reference.equals(row.reference())) {
      order = start(row, cells);
    }
    Long total = row.total();
    if (total != null && order.hasTotal && !order.voided && total != order.net + order.refunded) {
      throw cells.bad(
          Column.TOTAL,
          "differs from an earlier total of the same order. If it is each line's own, map it as amount.");
    }
    identify(order, row);
    add(order, row);
  }

  private Order start(OrderRow row, Cells cells) throws SQLException {
    close();
    Order order =
        statements
            .first("SELECT * FROM orders WHERE reference = ?", Order::read, row.reference())
            .orElse(null);
    if (order == null || order.version != version) {
      long placedAt = cells.time();
      if (completeTo.isInFuture(placedAt)) {
        job.tally()
            .warn(
                cells.complaint(
                    Column.DATE, "is in the future, so the order is in no figure until then."));
      }
      if (order != null) {
        replace(order, row);
      }
      long id = order == null ? ++lastId : order.id;
      order = new Order();
      order.id = id;
      order.placedAt = placedAt;
      order.numbered = header.has(Column.ORDER);
      order.voided = row.isUnpaid() || row.isRefunded();
    }
    order.reference = row.reference();
    open = order;
    return order;
  }

  private void replace(Order earlier, OrderRow row) throws SQLException {
    if (job.journal().isNew(Unit.ORDER, earlier.id)) {
      job.tally()
          .warn(
              "Order "
                  + BadRow.quote(row.reference())
                  + " is in an earlier file too. This one replaces it.");
    }
    job.journal().save(Unit.ORDER, earlier.id);
    statements.update("DELETE FROM order_lines WHERE order_id = ?", earlier.id);
  }

  private void identify(Order order, OrderRow row) throws SQLException {
    OrderRow before = previous;
    if (before != null
        && Objects.equals(before.customerId(), row.customerId())
        && Objects.equals(before.email(), row.email())
        && Objects.equals(before.phone(), row.phone())) {
      return;
    }
    // Stored first, so that it follows its customer if this row causes a merge.
    Long known = order.customer;
    if (known != null) {
      order.store(statements, version);
    }
    String phone = row.phone();
    Long customer =
        job.identities()
            .resolve(
                row.customerId(),
                row.email(),
                phone == null ? null : Phone.of(phone, row.country()));
    if (known == null) {
      order.customer = customer;
    } else if (customer != null) {
      order.customer =
          statements.sql().number("SELECT customer_id FROM orders WHERE id = ?", order.id);
      if (!customer.equals(order.customer)) {
        job.tally()
            .warn(
                "Order "
                    + BadRow.quote(order.reference)
                    + " has another customer further up, who keeps all of it.");
      }
    }
    previous = row;
  }

  private void add(Order order, OrderRow row) throws SQLException {
    order.placedAt = Math.min(order.placedAt, requireNonNullElse(row.placedAt(), order.placedAt));
    order.country = order.country == null ? row.country() : order.country;
    OrderRow.Line line = row.line();
    if (row.total() != null || order.hasTotal || (header.has(Column.TOTAL) && order.numbered)) {
      addToWhole(order, row);
    } else if (!addAsLine(order, row)) {
      return;
    }
    if (line == null) {
      return;
    }
    order.gross += line.isPurchase() ? line.amount() : 0;
    if (!order.hasTotal) {
      order.net += line.amount() - row.refunded();
      order.refunded += order.voided ? 0 : row.refunded() - Math.min(0, line.amount());
    }
    products.addLine(order.id, line, Math.min(order.placedAt, now));
  }

  /** Where orders have totals, a status is the whole order's. */
  private void addToWhole(Order order, OrderRow row) {
    Long total = row.total();
    order.voided |= row.isUnpaid();
    if (total != null && !order.hasTotal) {
      order.hasTotal = true;
      order.voided |= row.isRefunded();
      order.net = total - row.refunded();
      order.refunded = row.isRefunded() ? total : order.voided ? 0 : row.refunded();
      order.gross += row.line() == null ? Math.max(0, total) : 0;
    }
  }

  /** Elsewhere it is the line's own, and a blank repeats it. Says whether the line was sold. */
  private boolean addAsLine(Order order, OrderRow row) {
    // WooCommerce lists a refunded order twice under that status: the sale, and its negative.
    if (row.status() == Meaning.REFUNDED && order.numbered) {
      if (row.value() < 0 && order.voided && order.refunded > 0) {
        return false;
      }
      if (row.isRefunded() && order.net < 0 && order.gross == 0) {
        order.refunded += order.net;
        order.net = 0;
        order.voided = true;
      }
    }
    boolean repeatsNoSale =
        row.status() == null && order.voided && order.numbered && header.has(Column.STATUS);
    order.refunded += row.isRefunded() ? row.value() : 0;
    boolean sold = !row.isUnpaid() && !row.isRefunded() && !repeatsNoSale;
    order.voided &= !sold;
    return sold;
  }

  private void checkCurrency(Cells cells) {
    String code = cells.text(Column.CURRENCY).toUpperCase(Locale.ROOT);
    if (code.isEmpty() || code.equals(currency)) {
      return;
    }
    if (!code.matches("[A-Z]{3}")) {
      throw cells.bad(Column.CURRENCY, "is not a code such as EUR.");
    }
    if (currency != null) {
      throw cells.bad(Column.CURRENCY, "is not the shop's currency, " + currency + ".");
    }
    currency = code;
  }

  /** Where a line has both, its amount may include a discount that its price does not. */
  private void compareAmounts(OrderRow row, Cells cells) {
    if (comparing && row.line() != null && cells.differs(Column.AMOUNT, row.line().amount())) {
      comparing = false;
      String problem =
          "%s is not always the price times the quantity, which is what counts. Should it count instead?";
      job.tally()
          .note(
              Advice.AMOUNT.after(
                  problem.formatted(BadRow.quote(header.nameOf(Column.AMOUNT))), job.options()));
    }
  }

  private void checkVolume(OrderRow row) {
    volume += Math.abs((double) row.value());
    if (volume > MOST_VOLUME) {
      throw Refusal.invalid(
          "The amounts add up to over 4 trillion. Check which column holds them.");
    }
  }

  private void close() throws SQLException {
    if (open != null) {
      open.store(statements, version);
      completeTo.saw(open.placedAt);
      earliest = Math.min(earliest, open.placedAt);
      latest = Math.max(latest, open.placedAt);
    }
    open = null;
    previous = null;
  }

  @Override
  public void finish() throws SQLException {
    close();
    products.save();
    statuses.report(job.tally());
    if (header.has(Column.TOTAL) && header.has(Column.ORDER)) {
      noteMissingTotals();
    }
    markSkippedRows();
    if (lastIdBefore > 0) {
      new EarlierOrders(job, version, lastIdBefore, earliest, latest).reconcile();
    }
    statements.update(
        "UPDATE shop SET orders_version = orders_version + 1, currency = ?", currency);
    completeTo.store();
  }

  private void markSkippedRows() throws SQLException {
    long incomplete = 0;
    for (var order : skippedRows.entrySet()) {
      incomplete +=
          statements.update(
              "UPDATE orders SET skipped_rows = ? WHERE reference = ? AND version = ?",
              order.getValue(),
              order.getKey(),
              version);
    }
    if (incomplete > 0) {
      job.tally()
          .note(
              "Skipped rows leave %s incomplete. Once they are mended, import the whole file again: the mended rows alone would replace their orders."
                  .formatted(Texts.counted(incomplete, "order")));
    }
  }

  private void noteMissingTotals() throws SQLException {
    List<String> some =
        statements
            .sql()
            .list(
                "SELECT reference FROM orders WHERE version = ? AND has_total = 0 AND voided = 0 ORDER BY id LIMIT 5",
                row -> row.getString(1),
                version);
    if (!some.isEmpty()) {
      job.tally()
          .note(
              "Orders with no total are the sum of their lines, such as "
                  + String.join(", ", some)
                  + ".");
    }
  }
}
