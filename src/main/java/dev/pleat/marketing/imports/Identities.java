package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Dialect.RowLock;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which customer a row is about: by the shop's id, else by email, else by phone. The result
 * is the same whichever file came first, because a row with two of these joins the customers known
 * by each alone. Two different ids stay two customers, as do two addresses that share a phone.
 */
final class Identities {
  private static final String BY_ID =
      """
      SELECT id, email FROM customers WHERE external_id = ?
      UNION ALL SELECT id, email FROM customers
      WHERE id = (SELECT customer_id FROM customer_aliases WHERE external_id = ?)""";
  private static final String BY_EMAIL =
      "SELECT id, email FROM customers WHERE email = ? ORDER BY id LIMIT 1";

  /** Written so that the index of ids, which holds every NULL, cannot be the one chosen. */
  private static final String BY_EMAIL_ALONE =
      "SELECT id, email FROM customers WHERE email = ? AND COALESCE(external_id, '') = ''";

  private static final String BY_PHONE =
      "SELECT id, email FROM customers WHERE phone IN (?, ?, ?, ?)";
  private static final String BY_PHONE_ALONE =
      BY_PHONE + " AND COALESCE(email, '') = '' AND COALESCE(external_id, '') = ''";

  /** The buyers of replaced orders, of whom nothing else is known. */
  private static final String LEFT_WITH_NOTHING =
      """
      SELECT c.id FROM customers c WHERE c.id IN (SELECT customer_id FROM undo_orders WHERE import_id = ?)
        AND COALESCE(c.first_name, c.last_name, c.country, c.zone, c.push_token) IS NULL
        AND c.email_consent = 0 AND c.sms_consent = 0 AND c.push_consent = 0 AND c.in_app_consent = 0
        AND c.id NOT IN (SELECT customer_id FROM customer_aliases)"""
          + Stream.of(
                  "orders",
                  "customer_events",
                  "customer_tags",
                  "customer_attributes",
                  "campaign_touches",
                  "customer_merges")
              .map(" AND NOT EXISTS (SELECT 1 FROM %s x WHERE x.customer_id = c.id)"::formatted)
              .collect(joining());

  private static final int MOST_HELD = 20_000;

  private final Statements statements;
  private final Journal journal;
  private final Map<Names, Long> resolved = new HashMap<>();
  private final ErasedPeople erased;
  private final boolean anyRemoved;
  private long lastId;
  private boolean merged;

  private record Names(@Nullable String id, @Nullable String email, @Nullable Phone phone) {}

  private record Known(long id, @Nullable String email) {}

  Identities(Statements statements, Journal journal) throws SQLException {
    this.statements = statements;
    this.journal = journal;
    this.erased = new ErasedPeople(statements);
    this.lastId = journal.highestId(Unit.CUSTOMER);
    this.anyRemoved = statements.sql().number("SELECT 1 FROM removed_customers LIMIT 1") == 1;
  }

  ErasedPeople erased() {
    return erased;
  }

  /** The customer with this id or email, who is added if new. Null if neither is given. */
  @Nullable Long resolve(@Nullable String id, @Nullable String email) throws SQLException {
    return resolve(id, email, null);
  }

  /** The same, with a phone number to go by as well. */
  @Nullable Long resolve(@Nullable String id, @Nullable String email, @Nullable Phone phone)
      throws SQLException {
    Names names = new Names(id, email, phone);
    Long customer = resolved.get(names);
    if (customer == null) {
      customer = identify(id, email, phone);
      if (resolved.size() == MOST_HELD) {
        resolved.clear();
      }
      if (customer != null) {
        resolved.put(names, customer);
      }
    }
    return customer;
  }

  /** An erased person's orders go to their anonymous customer, who learns nothing from the row. */
  private @Nullable Long identify(
      @Nullable String id, @Nullable String email, @Nullable Phone given) throws SQLException {
    Long anonymous = erased.find(id, email, given);
    if (anonymous != null) {
      Known other = id == null ? null : find(BY_ID, id, id);
      return other == null ? anonymous : other.id();
    }
    Long customer = lookUp(id, email);
    Phone phone = erased.usable(given);
    if (phone == null) {
      return customer;
    }
    return customer == null ? byPhone(phone) : withPhone(customer, phone);
  }

  private @Nullable Long lookUp(@Nullable String id, @Nullable String email) throws SQLException {
    if (id == null) {
      if (email == null) {
        return null;
      }
      Known known = find(BY_EMAIL, email);
      return known == null ? add(null, email, null) : known.id();
    }
    Known byId = find(BY_ID, id, id);
    if (byId != null && (email == null || email.equals(byId.email()))) {
      return byId.id();
    }
    Known byEmail = email == null ? null : find(BY_EMAIL_ALONE, email);
    if (byId == null && byEmail == null) {
      return add(id, email, null);
    }
    long customer = requireNonNullElse(byId, byEmail).id();
    if (byId != null && byEmail != null) {
      merge(byEmail.id(), customer);
    }
    journal.save(Unit.CUSTOMER, customer);
    statements.update(
        "UPDATE customers SET external_id = COALESCE(external_id, ?), email = COALESCE(email, ?) WHERE id = ?",
        id,
        email,
        customer);
    return customer;
  }

  /** The same, for a source with ids of its own: a new id with a known email is another name. */
  @Nullable Long resolveForeign(@Nullable String id, @Nullable String email) throws SQLException {
    if (id != null
        && email != null
        && find(BY_ID, id, id) == null
        && find(BY_EMAIL_ALONE, email) == null) {
      Known known = find(BY_EMAIL, email);
      if (known != null) {
        journal.save(Unit.ALIAS, id);
        statements.update("INSERT INTO customer_aliases VALUES (?, ?)", id, known.id());
        return known.id();
      }
    }
    return resolve(id, email);
  }

  private long byPhone(Phone phone) throws SQLException {
    Known known = find(BY_PHONE + " ORDER BY id + 0 LIMIT 1", phone.forms());
    return known == null ? add(null, null, phone.number()) : known.id();
  }

  /**
   * Joins someone known by this number alone, and notes it for later rows that have nothing else.
   */
  private long withPhone(long customer, Phone phone) throws SQLException {
    Known alone = find(BY_PHONE_ALONE, phone.forms());
    if (alone != null) {
      merge(alone.id(), customer);
    }
    // Consent to texts is never extended to a number that came without it.
    String blank = "id = ? AND phone IS NULL AND sms_consent = 0";
    if (find("SELECT id, email FROM customers WHERE " + blank, customer) != null) {
      journal.save(Unit.CUSTOMER, customer);
      statements.update("UPDATE customers SET phone = ? WHERE id = ?", phone.number(), customer);
    }
    return customer;
  }

  /** Removes the customers who existed only on orders that this import has given to others. */
  void removeThoseLeftWithNothing() throws SQLException {
    Sql sql = statements.sql();
    for (long id : sql.list(LEFT_WITH_NOTHING, row -> row.getLong(1), journal.importId())) {
      journal.save(Unit.CUSTOMER, id);
      rememberNumbers(sql, String.valueOf(id));
      statements.update("DELETE FROM customers WHERE id = ?", id);
      resolved.clear();
    }
  }

  /** Call before removing the customers that a query or list of ids names. */
  static void rememberNumbers(Sql sql, String ids) throws SQLException {
    for (String name : List.of("'id ' || external_id", "'email ' || email", "'phone ' || phone")) {
      sql.update(
          """
          INSERT INTO removed_customers SELECT %1$s, MIN(id) FROM customers
          WHERE id IN (%2$s) AND (%1$s) IS NOT NULL GROUP BY %1$s
          ON CONFLICT (name) DO UPDATE SET id = excluded.id"""
              .formatted(name, ids));
    }
  }

  private @Nullable Known find(String query, Object... values) throws SQLException {
    return statements
        .first(query, row -> new Known(row.getLong(1), row.getString(2)), values)
        .orElse(null);
  }

  private long add(@Nullable String id, @Nullable String email, @Nullable String phone)
      throws SQLException {
    Long former = anyRemoved ? formerNumber(id, email, phone) : null;
    long customer = former == null ? ++lastId : former;
    journal.save(Unit.CUSTOMER, customer);
    statements.update(
        "INSERT INTO customers (id, external_id, email, phone) VALUES (?, ?, ?, ?)",
        customer,
        id,
        email,
        phone);
    return customer;
  }

  private @Nullable Long formerNumber(
      @Nullable String id, @Nullable String email, @Nullable String phone) throws SQLException {
    Long former =
        statements
            .first(
                "SELECT id FROM removed_customers WHERE name IN ('id ' || ?, 'email ' || ?, 'phone ' || ?) ORDER BY name",
                row -> row.getLong(1),
                requireNonNullElse(id, ""),
                requireNonNullElse(email, ""),
                requireNonNullElse(phone, ""))
            .orElse(null);
    if (former != null) {
      statements.update("DELETE FROM removed_customers WHERE id = ?", former);
    }
    return former;
  }

  private void merge(long from, long into) throws SQLException {
    statements.flush();
    // An unsubscribe or a sent message that came now would be left with the customer who goes.
    String lock = statements.sql().dialect().locking(RowLock.NO_USING);
    find("SELECT id, email FROM customers WHERE id = ?" + lock, from);
    journal.saveMerge(from, into);
    for (String table : List.of("orders", "customer_events", "customer_merges")) {
      statements.update(
          "UPDATE " + table + " SET customer_id = ? WHERE customer_id = ?", into, from);
    }
    move("customer_tags", "tag", from, into);
    move("customer_attributes", "name", from, into);
    move("campaign_touches", "campaign_id", from, into);
    statements.update(profileMerge(), from, into);
    statements.update("DELETE FROM customers WHERE id = ?", from);
    statements.update("INSERT INTO customer_merges VALUES (?, ?)", from, into);
    resolved.clear();
    if (!merged) {
      statements.update("UPDATE shop SET orders_version = orders_version + 1");
      merged = true;
    }
  }

  /** Moves the rows whose key the survivor does not have yet. */
  private void move(String table, String key, long from, long into) throws SQLException {
    statements.update(
        "UPDATE %1$s SET customer_id = ? WHERE customer_id = ? AND %2$s NOT IN (SELECT %2$s FROM %1$s WHERE customer_id = ?)"
            .formatted(table, key),
        into,
        from,
        into);
    statements.update("DELETE FROM " + table + " WHERE customer_id = ?", from);
  }

  /** Fills the survivor's blanks. An opt-out on either side wins. */
  private static String profileMerge() {
    Stream<String> blanks =
        Stream.of("phone", "push_token", "first_name", "last_name", "country", "zone")
            .map(column -> "%1$s = COALESCE(customers.%1$s, gone.%1$s)".formatted(column));
    Stream<String> consents =
        Stream.of(Channel.values())
            .map(Channel::consentColumn)
            .map(
                column ->
                    "%1$s = CASE WHEN gone.%1$s < 0 OR customers.%1$s = 0 THEN gone.%1$s ELSE customers.%1$s END"
                        .formatted(column));
    return "UPDATE customers SET %s FROM customers gone WHERE gone.id = ? AND customers.id = ?"
        .formatted(Stream.concat(blanks, consents).collect(joining(", ")));
  }
}
