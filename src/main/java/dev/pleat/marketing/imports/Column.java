package dev.pleat.marketing.imports;

import java.util.Locale;
import java.util.Set;

/** What a column can mean. Its key is its name in an explicit mapping. */
enum Column {
  CUSTOMER_ID,
  EMAIL,
  COUNTRY,
  DATE,
  TIME,
  ORDER,
  SKU,
  PRODUCT,
  QUANTITY,
  PRICE,
  AMOUNT,
  TOTAL,
  REFUNDED,
  ADJUSTED_TOTAL,
  STATUS,
  TYPE,
  CANCELLED,
  CURRENCY,
  FIRST_NAME,
  LAST_NAME,
  PHONE,
  PUSH_TOKEN,
  TIME_ZONE,
  TAGS,
  EMAIL_CONSENT,
  SMS_CONSENT,
  PUSH_CONSENT,
  IN_APP_CONSENT,
  OPTED_IN,
  CONFIRMED,
  SUPPRESSED,
  CLEANED,
  CAMPAIGN_ID,
  CAMPAIGN,
  VARIANT,
  CHANNEL,
  SUBJECT,
  RECIPIENTS,
  DELIVERED,
  OPENS,
  CLICKS,
  CONVERSIONS,
  REVENUE,
  UNSUBSCRIBES,
  BOUNCES,
  EVENT,
  EVENT_ID,
  IMAGE,
  VARIANT_IMAGE,
  URL,
  HANDLE,
  CATEGORY,
  STOCK,
  IN_STOCK,
  TRACKER,
  BACKORDERS,
  PUBLISHED,
  OPTION1,
  OPTION2,
  OPTION3;

  /** The columns whose values show which decimal mark a file uses. */
  static final Set<Column> AMOUNTS = Set.of(QUANTITY, PRICE, AMOUNT, TOTAL, REFUNDED, REVENUE);

  /**
   * The columns that are read under several headers at once, such as "Email (Billing)" and "Email
   * (Shipping)".
   */
  static final Set<Column> WITH_FALLBACK =
      Set.of(EMAIL, PHONE, COUNTRY, FIRST_NAME, LAST_NAME, STATUS, EMAIL_CONSENT, UNSUBSCRIBES);

  /**
   * Those that an orders file may have under several names. A guest has only a billing address, and
   * either the order's status or the payment's may say that it is no sale.
   */
  static final Set<Column> UNDER_EVERY_NAME = Set.of(EMAIL, PHONE, STATUS);

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
