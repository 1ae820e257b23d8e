-- The events that say that a customer has just ordered, under the names that the common sources use.
CREATE VIEW order_events AS SELECT id, customer_id, name, occurred_at, revenue, properties FROM customer_events
  WHERE LOWER(name) IN ('order completed', 'completed order', 'placed order', 'order placed', 'checkout_completed', 'purchase');
CREATE INDEX order_events_by_time ON customer_events (occurred_at)
  WHERE LOWER(name) IN ('order completed', 'completed order', 'placed order', 'order placed', 'checkout_completed', 'purchase');

-- Derived from the orders, for those who bought on three days or more. last_day is in days since 1970.
CREATE TABLE purchase_cycles (
  customer_id INTEGER PRIMARY KEY,
  gap_days INTEGER NOT NULL,
  last_day INTEGER NOT NULL
);
