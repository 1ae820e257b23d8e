package dev.pleat.marketing.audience;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Something about a customer that a condition can test. */
public enum Field {
  NET_SPEND(Type.MONEY, Scope.WINDOW, "net spend"),
  ORDERS(Type.NUMBER, Scope.WINDOW, "number of purchases"),
  AVERAGE_ORDER_VALUE(Type.MONEY, Scope.PLAIN, "net spend per purchase"),
  DAYS_SINCE_LAST_PURCHASE(Type.DAYS, Scope.PLAIN, "days since the last purchase"),
  DAYS_SINCE_FIRST_PURCHASE(Type.DAYS, Scope.PLAIN, "days since the first purchase"),
  USUAL_GAP_DAYS(Type.NUMBER, Scope.CYCLE, "usual days between their purchases"),
  DAYS_OVERDUE(Type.NUMBER, Scope.CYCLE, "days since their next purchase was due"),
  PRODUCT(Type.TEXT, Scope.WINDOW, "a product bought"),
  CUSTOMER_ID(Type.TEXT, Scope.PLAIN, "customer id"),
  EMAIL(Type.TEXT, Scope.PLAIN, "email address"),
  FIRST_NAME(Type.TEXT, Scope.PLAIN, "first name"),
  LAST_NAME(Type.TEXT, Scope.PLAIN, "last name"),
  COUNTRY(Type.TEXT, Scope.PLAIN, "country"),
  TAG(Type.TEXT, Scope.PLAIN, "a tag"),
  ATTRIBUTE(Type.ANY, Scope.NAMED, "attribute"),
  REACHABLE(Type.NAME, Scope.PLAIN, "a channel that reaches them"),
  EVENT(Type.TEXT, Scope.WINDOW, "an event"),
  EVENT_COUNT(Type.NUMBER, Scope.NAMED_WINDOW, "number of events"),
  CAMPAIGN(Type.TEXT, Scope.WINDOW, "a campaign received"),
  IN_CAMPAIGN(
      Type.TEXT,
      Scope.WINDOW,
      "a campaign made here (cmp-1) that they are in, held out or not, or left in the last 14 days (within_days changes that); is_not_set for none"),
  MESSAGES_RECEIVED(Type.NUMBER, Scope.NAMED_WINDOW, "number of messages received"),
  MESSAGES_OPENED(Type.NUMBER, Scope.NAMED_WINDOW, "number of messages opened"),
  MESSAGES_CLICKED(Type.NUMBER, Scope.NAMED_WINDOW, "number of messages clicked"),
  RECENCY_SCORE(Type.NUMBER, Scope.PREDICTED, "recency score (1 to 5)"),
  FREQUENCY_SCORE(Type.NUMBER, Scope.PREDICTED, "frequency score (1 to 5)"),
  MONETARY_SCORE(Type.NUMBER, Scope.PREDICTED, "monetary score (1 to 5)"),
  VALUE_TIER(Type.TEXT, Scope.PREDICTED, "value tier"),
  PROBABILITY_ACTIVE(Type.NUMBER, Scope.PREDICTED, "chance of still being a customer (0 to 1)"),
  EXPECTED_PURCHASES(Type.NUMBER, Scope.PREDICTED, "expected purchases in the next year"),
  PREDICTED_VALUE(Type.MONEY, Scope.PREDICTED, "predicted spend in the next year"),
  RECOMMENDED_PRODUCT(Type.TEXT, Scope.PREDICTED, "a recommended product"),
  SEGMENT(Type.NAME, Scope.PLAIN, "a segment they are in");

  /** For how long after entering a campaign, or a message of it, someone still counts as in it. */
  public static final int RECENT_CAMPAIGN_DAYS = 14;

  /** What a field's values are. A name is text that can only be matched whole. */
  enum Type {
    MONEY,
    NUMBER,
    DAYS,
    TEXT,
    NAME,
    ANY;

    boolean numeric() {
      return this == MONEY || this == NUMBER || this == DAYS;
    }

    boolean allows(Operator operator) {
      return switch (operator.positive()) {
        case IS, IN -> true;
        case IS_SET -> this != NAME;
        case CONTAINS -> this == TEXT || this == ANY;
        default -> numeric() || this == ANY;
      };
    }
  }

  /**
   * What narrows a field ({@code within_days}, {@code of}), or that it is predicted or comes from a
   * purchase cycle.
   */
  enum Scope {
    PLAIN,
    WINDOW,
    NAMED,
    NAMED_WINDOW,
    PREDICTED,
    CYCLE;

    boolean takesWindow() {
      return this == WINDOW || this == NAMED_WINDOW;
    }

    boolean takesName() {
      return this == NAMED || this == NAMED_WINDOW;
    }
  }

  final Type type;
  final Scope scope;
  final String words;

  Field(Type type, Scope scope, String words) {
    this.type = type;
    this.scope = scope;
    this.words = words;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isAboutEvents() {
    return this == EVENT || this == EVENT_COUNT;
  }

  /** The key under which a rule's {@code of} is written. */
  String nameKey() {
    return this == IN_CAMPAIGN ? "except" : "of";
  }

  static Optional<Field> of(String key) {
    return Stream.of(values()).filter(field -> field.key().equalsIgnoreCase(key)).findFirst();
  }

  static String keys(Predicate<Field> which) {
    return Stream.of(values()).filter(which).map(Field::key).collect(joining(", "));
  }
}
