package dev.pleat.marketing.imports;

import dev.pleat.marketing.shop.ErasedName;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Recognises the people whose data was erased, so that no import brings it back. */
final class ErasedPeople {
  private static final String LEFT_OUT = "This person's data was erased, so this was left out.";

  private final Statements statements;
  private final boolean any;

  ErasedPeople(Statements statements) throws SQLException {
    this.statements = statements;
    this.any = statements.sql().number("SELECT 1 FROM erased_customers LIMIT 1") == 1;
  }

  /** The anonymous customer that a row is about. A phone may be shared, so it counts only alone. */
  @Nullable Long find(@Nullable String id, @Nullable String email, @Nullable Phone phone)
      throws SQLException {
    if (!any) {
      return null;
    }
    if (id == null && email == null) {
      return phone == null ? null : byPhone(phone);
    }
    Long byId = by(ErasedName.ID, id);
    return byId == null ? by(ErasedName.EMAIL, email) : byId;
  }

  /**
   * Whether a row is about an erased person, in which case the report says that it was left out.
   */
  boolean leaveOut(@Nullable String id, @Nullable String email, @Nullable Phone phone, Tally tally)
      throws SQLException {
    boolean erased = find(id, email, phone) != null;
    if (erased) {
      tally.warn(LEFT_OUT);
    }
    return erased;
  }

  /** The number, unless it was an erased person's. */
  @Nullable Phone usable(@Nullable Phone phone) throws SQLException {
    return phone == null || (any && byPhone(phone) != null) ? null : phone;
  }

  /** A row with no order number, under the reference that the erasure gave to its order. */
  OrderRow disguised(OrderRow row) throws SQLException {
    if (!any) {
      return row;
    }
    Phone phone = row.phone() == null ? null : Phone.of(row.phone(), row.country());
    return find(row.customerId(), row.email(), phone) == null
        ? row
        : row.withReference(ErasedName.REFERENCE.digest(row.reference()));
  }

  private @Nullable Long byPhone(Phone phone) throws SQLException {
    for (Object form : phone.forms()) {
      Long customer = by(ErasedName.PHONE, form.toString());
      if (customer != null) {
        return customer;
      }
    }
    return null;
  }

  private @Nullable Long by(ErasedName kind, @Nullable String value) throws SQLException {
    return value == null
        ? null
        : statements
            .first(
                "SELECT customer_id FROM erased_names WHERE digest = ?",
                row -> row.getLong(1),
                kind.digest(value))
            .orElse(null);
  }
}
