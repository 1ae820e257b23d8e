package dev.pleat.marketing.imports;

import dev.pleat.marketing.shop.Channel;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one row or message says about a customer. A null leaves what was known as it is. */
record Person(
    @Nullable String email,
    @Nullable String phone,
    @Nullable String pushToken,
    @Nullable String firstName,
    @Nullable String lastName,
    @Nullable String country,
    @Nullable String zone,
    Map<Channel, Permission> consent,
    @Nullable Set<String> tags,
    Map<String, Attributes.Value> attributes) {

  static final int MOST_ATTRIBUTES = 100;

  private static final String UPDATE =
      """
      UPDATE customers SET email = COALESCE(?, email), phone = COALESCE(?, phone),
        push_token = COALESCE(?, push_token), first_name = COALESCE(?, first_name),
        last_name = COALESCE(?, last_name), country = COALESCE(?, country), zone = COALESCE(?, zone),
        email_consent = CASE WHEN email_consent < 0 THEN -1 ELSE COALESCE(?, email_consent) END,
        sms_consent = CASE WHEN sms_consent < 0 THEN -1 ELSE COALESCE(?, sms_consent) END,
        push_consent = CASE WHEN push_consent < 0 THEN -1 ELSE COALESCE(?, push_consent) END,
        in_app_consent = CASE WHEN in_app_consent < 0 THEN -1 ELSE COALESCE(?, in_app_consent) END
      WHERE id = ?""";

  /**
   * A header or trait as templates and conditions name it: {@code Skin Type} is {@code skin_type}.
   */
  static String attributeName(String header) {
    String name =
        header
            .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{N}]+", "_")
            .replaceAll("^_|_$", "")
            .toLowerCase(Locale.ROOT);
    return name.substring(0, Math.min(name.length(), 100));
  }

  void store(Job job, long customer) throws SQLException {
    Statements statements = job.statements();
    job.journal().save(Unit.CUSTOMER, customer);
    boolean phoneIsErased =
        phone != null && job.identities().erased().usable(Phone.of(phone, country)) == null;
    List<Channel> left = new ArrayList<>();
    for (Channel channel : consent.keySet()) {
      if (optsOut(statements, customer, channel)) {
        left.add(channel);
      }
    }
    statements.update(
        UPDATE,
        email,
        phoneIsErased ? null : phone,
        pushToken,
        firstName,
        lastName,
        country,
        zone,
        stored(Channel.EMAIL),
        stored(Channel.SMS),
        stored(Channel.PUSH),
        stored(Channel.IN_APP),
        customer);
    for (Channel channel : left) {
      job.journal().optOut(customer, channel, job.shop().clock().instant());
    }
    if (tags != null) {
      statements.update("DELETE FROM customer_tags WHERE customer_id = ?", customer);
      for (String tag : tags) {
        statements.update("INSERT INTO customer_tags VALUES (?, ?)", customer, tag);
      }
    }
    for (var attribute : attributes.entrySet()) {
      statements.later(
          """
          INSERT INTO customer_attributes VALUES (?, ?, ?, ?)
          ON CONFLICT (customer_id, name) DO UPDATE SET value = excluded.value, number = excluded.number""",
          customer,
          attribute.getKey(),
          attribute.getValue().text(),
          attribute.getValue().number());
    }
  }

  private boolean optsOut(Statements statements, long customer, Channel channel)
      throws SQLException {
    if (consent.get(channel) != Permission.DECLINED) {
      return consent.get(channel) == Permission.WITHDRAWN;
    }
    String consented =
        "SELECT 1 FROM customers WHERE id = ? AND " + channel.consentColumn() + " = 1";
    return statements.first(consented, row -> true, customer).isPresent();
  }

  private @Nullable Integer stored(Channel channel) {
    Permission permission = consent.get(channel);
    return permission == null ? null : Integer.valueOf(permission == Permission.GIVEN ? 1 : 0);
  }
}
