package dev.pleat.marketing.imports;

import dev.pleat.marketing.shop.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A row of the orders table, while its lines are being added up. */
final class Order {
  long id;
  String reference = "";
  @Nullable Long customer;
  long placedAt;
  @Nullable String country;
  long net;
  long gross;
  long refunded;
  boolean hasTotal;
  boolean voided;
  boolean numbered;
  long version;

  static Order read(ResultSet row) throws SQLException {
    Order order = new Order();
    order.id = row.getLong("id");
    order.customer = Columns.optionalLong(row, "customer_id");
    order.placedAt = row.getLong("placed_at");
    order.country = row.getString("country");
    order.net = row.getLong("net");
    order.gross = row.getLong("gross");
    order.refunded = row.getLong("refunded");
    order.hasTotal = row.getInt("has_total") == 1;
    order.voided = row.getInt("voided") == 1;
    order.numbered = row.getInt("numbered") == 1;
    order.version = row.getLong("version");
    return order;
  }

  /** Writes the order as part of the import with this version. */
  void store(Statements statements, long importVersion) throws SQLException {
    statements.update(
        """
        INSERT INTO orders (id, reference, customer_id, placed_at, country, net, gross, refunded,
          has_total, voided, version, numbered) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (id) DO UPDATE SET customer_id = excluded.customer_id,
          placed_at = excluded.placed_at, country = excluded.country, net = excluded.net,
          gross = excluded.gross, refunded = excluded.refunded, has_total = excluded.has_total,
          voided = excluded.voided, version = excluded.version, numbered = excluded.numbered,
          skipped_rows = 0""",
        id,
        reference,
        customer,
        placedAt,
        country,
        voided ? 0 : net,
        voided ? 0 : gross,
        refunded,
        hasTotal ? 1 : 0,
        voided ? 1 : 0,
        importVersion,
        numbered ? 1 : 0);
  }
}
