package dev.pleat.marketing.privacy;

import dev.pleat.json.Json;
import dev.pleat.marketing.imports.History;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.ErasedName;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Erases who a customer is, and keeps what they did under an anonymous number. Sales, counts of
 * buyers and campaigns' results therefore stay as they were.
 */
@Singleton
public record Erasure(Shop shop) {
  private static final List<String> KEPT =
      List.of(
          "Their orders with the order numbers, their country, and the times of their events and messages, under an anonymous number, so that totals stay right.",
          "A one-way digest of each id, email address and phone number, so that no import brings them back.");

  private static final List<String> NEVER_REACHED =
      List.of(
          "Conversations with agents, which may quote them. Delete those threads.",
          "Backups, logs, and the database's free space until it is overwritten.",
          "Files that were imported or downloaded, and the systems that they came from.",
          "Messages that were already sent, and the providers that carried them.");

  /**
   * What is run with the customer's own numbers, those of merged customers included, as {@code %s}.
   */
  private static final List<String> STEPS =
      List.of(
          "DELETE FROM customer_tags WHERE customer_id IN (%s)",
          "DELETE FROM customer_attributes WHERE customer_id IN (%s)",
          "DELETE FROM customer_aliases WHERE customer_id IN (%s)",
          "DELETE FROM removed_customers WHERE id IN (%s)",
          // An event with no id of its own is known by its customer's id or address.
          "UPDATE customer_events SET properties = NULL, message_id = 'erased/' || id WHERE customer_id IN (%s)",
          // A provider's answer may quote the address. A skipped message's detail is Pleat's own
          // reason.
          "UPDATE messages SET address = NULL, content = NULL, detail = CASE WHEN status = 'skipped' THEN detail END WHERE customer IN (%s)",
          """
    UPDATE customers SET external_id = NULL, email = NULL, phone = NULL, push_token = NULL,
      first_name = NULL, last_name = NULL, zone = NULL,
      email_consent = -1, sms_consent = -1, push_consent = -1, in_app_consent = -1
    WHERE id IN (%s)""");

  /**
   * What an erasure did.
   *
   * @param notReached where the person's data may still be
   */
  public record Receipt(long id, Instant erasedAt, List<String> kept, List<String> notReached) {}

  private record Address(Channel channel, String value) {}

  /** Erasing someone again changes nothing. */
  public Receipt erase(long id) {
    return shop.write(
        sql -> {
          String numbers = CustomerData.numbersOf(sql, id);
          List<String> notReached = new ArrayList<>();
          long now = shop.clock().instant().getEpochSecond();
          if (sql.update(
                  "INSERT INTO erased_customers VALUES (?, ?) ON CONFLICT DO NOTHING", id, now)
              == 1) {
            notReached.addAll(anonymise(sql, id, numbers));
          }
          notReached.addAll(NEVER_REACHED);
          long at = sql.number("SELECT erased_at FROM erased_customers WHERE customer_id = ?", id);
          return new Receipt(id, Instant.ofEpochSecond(at), KEPT, notReached);
        });
  }

  /** Gives the places in the shop's data that still name the person. */
  private List<String> anonymise(Sql sql, long id, String numbers) throws SQLException {
    Set<Address> addresses = addressesOf(sql, id, numbers);
    Set<String> texts =
        new HashSet<>(
            sql.texts(
                "SELECT first_name FROM customers WHERE id = ? UNION SELECT last_name FROM customers WHERE id = ?",
                id,
                id));
    addresses.forEach(address -> texts.add(address.value()));
    texts.removeIf(text -> text == null || text.isBlank());
    History.erase(sql, texts);
    for (String reference :
        sql.texts("SELECT reference FROM orders WHERE customer_id = ? AND numbered = 0", id)) {
      sql.update(
          "UPDATE orders SET reference = ? WHERE reference = ?",
          ErasedName.REFERENCE.digest(reference),
          reference);
    }
    for (String step : STEPS) {
      sql.update(step.formatted(numbers));
    }
    Set<String> remaining = new LinkedHashSet<>();
    for (Address address : addresses) {
      remember(sql, id, address);
      remaining.addAll(release(sql, address));
      remaining.addAll(rulesThatQuote(sql, address.value()));
    }
    sql.update("UPDATE shop SET version = version + 1");
    return List.copyOf(remaining);
  }

  /** Their addresses now, their other ids, and wherever a campaign has written to them. */
  private static Set<Address> addressesOf(Sql sql, long id, String numbers) throws SQLException {
    List<String> queries = new ArrayList<>();
    for (Channel channel : Channel.values()) {
      queries.add(
          "SELECT '%1$s', %2$s FROM customers WHERE id = %3$s AND %2$s IS NOT NULL"
              .formatted(channel.key(), channel.addressColumn(), id));
    }
    queries.add("SELECT 'in_app', external_id FROM customer_aliases WHERE customer_id = " + id);
    queries.add(
        "SELECT channel, address FROM messages WHERE customer IN (%s) AND campaign IS NOT NULL AND address IS NOT NULL"
            .formatted(numbers));
    return new LinkedHashSet<>(
        sql.list(
            String.join(" UNION ", queries),
            row -> new Address(Channel.of(row.getString(1)), row.getString(2))));
  }

  private static void remember(Sql sql, long id, Address address) throws SQLException {
    ErasedName kind =
        switch (address.channel()) {
          case EMAIL -> ErasedName.EMAIL;
          case SMS -> ErasedName.PHONE;
          case IN_APP -> ErasedName.ID;
          case PUSH -> null;
        };
    if (kind != null) {
      sql.update(
          "INSERT INTO erased_names VALUES (?, ?) ON CONFLICT DO NOTHING",
          kind.digest(address.value()),
          id);
      sql.update(
          "DELETE FROM removed_customers WHERE name = ?",
          kind.name().toLowerCase(Locale.ROOT) + " " + address.value());
    }
  }

  /** Drops an address from the suppressions, unless another customer has it: then it is added. */
  private List<String> release(Sql sql, Address address) throws SQLException {
    Channel channel = address.channel();
    List<String> others =
        sql.list(
            "SELECT id FROM customers WHERE " + channel.addressColumn() + " = ?",
            row ->
                "Customer number %s has the same %s address, which is now suppressed. If it is the same person, erase that customer too."
                    .formatted(row.getLong(1), channel.key()),
            address.value());
    if (others.isEmpty()) {
      sql.update(
          "DELETE FROM suppressions WHERE channel = ? AND address = ?",
          channel.key(),
          address.value());
    } else {
      Consent.suppress(sql, channel, address.value(), "unsubscribed", shop.clock().instant());
    }
    return others;
  }

  private static List<String> rulesThatQuote(Sql sql, String value) throws SQLException {
    return sql.list(
        "SELECT id FROM segments WHERE LOWER(definition) LIKE LOWER(?) ESCAPE '!' ORDER BY id",
        row ->
            "The rule of seg-%s names them, as does any campaign that was launched with it. Change the rule."
                .formatted(row.getLong(1)),
        Clause.containing(Json.write(value)));
  }
}
