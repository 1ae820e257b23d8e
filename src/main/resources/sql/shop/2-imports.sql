-- numbered is 0 where the file gave no order number, so the reference is the buyer and the time.
ALTER TABLE orders ADD COLUMN numbered INTEGER NOT NULL DEFAULT 1;
UPDATE orders SET numbered = 0 WHERE reference LIKE ('%@' || placed_at);

-- How many rows of the order could not be read.
ALTER TABLE orders ADD COLUMN skipped_rows INTEGER NOT NULL DEFAULT 0;

-- The history. complete_to and currency are the shop's from before the import.
CREATE TABLE imports (
  id BIGINT PRIMARY KEY,
  kind TEXT NOT NULL,
  name TEXT,
  finished_at BIGINT NOT NULL,
  state TEXT NOT NULL,
  undoable INTEGER NOT NULL,
  report TEXT NOT NULL,
  failure TEXT,
  complete_to TEXT,
  currency TEXT
);

-- What an import added or changed: an order, a customer and so on, by its number, its name or both.
CREATE TABLE undo_keys (
  import_id BIGINT NOT NULL,
  unit TEXT NOT NULL,
  number BIGINT NOT NULL DEFAULT 0,
  name TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (import_id, unit, number, name)
);

-- Those rows as they were before the import. A column added to a table must be added to its copy.
CREATE TABLE undo_orders AS SELECT 0 AS import_id, t.* FROM orders t LIMIT 0;
CREATE TABLE undo_order_lines AS SELECT 0 AS import_id, t.* FROM order_lines t LIMIT 0;
CREATE TABLE undo_products AS SELECT 0 AS import_id, t.* FROM products t LIMIT 0;
CREATE TABLE undo_customers AS SELECT 0 AS import_id, t.* FROM customers t LIMIT 0;
CREATE TABLE undo_customer_tags AS SELECT 0 AS import_id, t.* FROM customer_tags t LIMIT 0;
CREATE TABLE undo_customer_attributes AS SELECT 0 AS import_id, t.* FROM customer_attributes t LIMIT 0;
CREATE TABLE undo_customer_merges AS SELECT 0 AS import_id, t.* FROM customer_merges t LIMIT 0;
CREATE TABLE undo_customer_aliases AS SELECT 0 AS import_id, t.* FROM customer_aliases t LIMIT 0;
CREATE TABLE undo_customer_events AS SELECT 0 AS import_id, t.* FROM customer_events t LIMIT 0;
CREATE TABLE undo_identify_messages AS SELECT 0 AS import_id, t.* FROM identify_messages t LIMIT 0;
CREATE TABLE undo_past_campaigns AS SELECT 0 AS import_id, t.* FROM past_campaigns t LIMIT 0;
CREATE TABLE undo_campaign_touches AS SELECT 0 AS import_id, t.* FROM campaign_touches t LIMIT 0;
CREATE INDEX undo_customers_by_id ON undo_customers (id);
CREATE INDEX customer_merges_by_survivor ON customer_merges (customer_id);

-- The suppressions that rest on one import alone.
CREATE TABLE undo_suppressions (
  channel TEXT NOT NULL,
  address TEXT NOT NULL,
  import_id BIGINT NOT NULL,
  PRIMARY KEY (channel, address)
);

-- The number that a removed customer gets back if imported again, as campaigns refer to it.
-- name is 'id 17850', 'email ann@example.com' or 'phone +12025550101'.
CREATE TABLE removed_customers (name TEXT PRIMARY KEY, id INTEGER NOT NULL);
CREATE INDEX removed_customers_by_id ON removed_customers (id);
