package dev.pleat.marketing.shop;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.pleat.tool.Refusal;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A way to reach a customer. */
public enum Channel {
  EMAIL("email"),
  SMS("phone"),
  PUSH("push_token"),
  /** Its address is the customer's id in the shop's own system. */
  IN_APP("external_id");

  private final String addressColumn;

  Channel(String addressColumn) {
    this.addressColumn = addressColumn;
  }

  /** The name in JSON and SQL, such as {@code in_app}. */
  @JsonValue
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Optional<Channel> find(String key) {
    return Stream.of(values()).filter(channel -> channel.key().equalsIgnoreCase(key)).findFirst();
  }

  /** The same as {@link #find}, but refuses an unknown name. */
  public static Channel of(String key) {
    return find(key)
        .orElseThrow(
            () ->
                Refusal.invalid("'" + key + "' is not a channel. Use email, sms, push or in_app."));
  }

  /** An address as it is stored and compared. */
  public String normalise(String address) {
    return switch (this) {
      case EMAIL -> address.strip().toLowerCase(Locale.ROOT);
      case SMS -> address.replaceAll("[^+0-9]", "").replaceFirst("^00", "+");
      case PUSH, IN_APP -> address.strip();
    };
  }

  public String addressColumn() {
    return addressColumn;
  }

  public String consentColumn() {
    return key() + "_consent";
  }

  /** The one definition of "reachable", as SQL about the customer {@code c}. */
  public String reachableSql() {
    return "(c.%s = 1 AND c.%s IS NOT NULL AND NOT %s)"
        .formatted(consentColumn(), addressColumn, suppressedSql());
  }

  /** Whether the address of the customer {@code c} is suppressed, as SQL. */
  public String suppressedSql() {
    return "EXISTS (SELECT 1 FROM suppressions s WHERE s.channel = '%s' AND s.address = c.%s)"
        .formatted(key(), addressColumn);
  }
}
