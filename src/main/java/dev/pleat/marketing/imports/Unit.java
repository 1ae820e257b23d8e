package dev.pleat.marketing.imports;

import java.util.List;
import java.util.stream.Stream;

/** Rows that are saved and restored together, such as an order with its lines. */
@SuppressWarnings("ImmutableEnumChecker") // The list is made by toList.
enum Unit {
  ORDER("number", "orders.id", "order_lines.order_id"),
  PRODUCT("number", "products.id", "product_names.product_id"),
  LISTING("name", "catalogue.sku"),
  EVENT("number", "customer_events.id"),
  IDENTIFY_MESSAGE("name", "identify_messages.message_id"),
  CAMPAIGN("name", "past_campaigns.id"),
  TOUCH("number, name", "campaign_touches.customer_id, campaign_id"),
  MERGE("number", "customer_merges.old_id"),
  ALIAS("name", "customer_aliases.external_id"),
  CUSTOMER(
      "number", "customers.id", "customer_tags.customer_id", "customer_attributes.customer_id");

  /** The units whose ids an import gives out in rising order. */
  static final List<Unit> NUMBERED = List.of(ORDER, PRODUCT, EVENT, CUSTOMER);

  /** The columns of {@code undo_keys} that hold the unit's key. */
  final String keyColumns;

  /** The unit's own table comes first. */
  final List<Table> tables;

  /** A table, with its columns that hold the unit's key. */
  record Table(String name, String key) {}

  Unit(String keyColumns, String... tables) {
    this.keyColumns = keyColumns;
    this.tables =
        Stream.of(tables)
            .map(table -> table.split("\\."))
            .map(parts -> new Table(parts[0], parts[1]))
            .toList();
  }

  String table() {
    return tables.get(0).name();
  }

  /** A query for the keys of the units that an import added or changed. */
  String keysOf(long importId) {
    return "SELECT %s FROM undo_keys WHERE import_id = %s AND unit = '%s'"
        .formatted(keyColumns, importId, name());
  }
}
