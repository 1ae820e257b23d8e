-- The event or the order that let someone in.
ALTER TABLE journey_entries ADD COLUMN event_id BIGINT;
ALTER TABLE journey_entries ADD COLUMN order_id BIGINT;

-- A campaign that starts on a purchase follows the orders with event_cursor, and order events with this.
ALTER TABLE campaign_runs ADD COLUMN order_event_cursor BIGINT NOT NULL DEFAULT 0;
UPDATE campaign_runs SET order_event_cursor = (SELECT COALESCE(MAX(id), 0) FROM customer_events);

-- tracked is 1 if the message could report being opened.
ALTER TABLE messages ADD COLUMN tracked INTEGER NOT NULL DEFAULT 0;
UPDATE messages SET tracked = 1 WHERE channel = 'in_app' OR content LIKE '%/r/open/%';

-- A test step that somebody has reached. outcome is JSON, and NULL until the test is decided.
CREATE TABLE variant_tests (
  campaign TEXT NOT NULL,
  step TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  outcome TEXT,
  PRIMARY KEY (campaign, step)
);

-- Who has entered each campaign, its holdout included. last_at is their entry or their latest message.
CREATE VIEW campaign_people AS
  SELECT e.campaign,
    (SELECT MIN(t.campaign_name) FROM approved_templates t WHERE t.campaign = e.campaign) AS name,
    COALESCE(merged.customer_id, e.customer) AS customer_id,
    CASE WHEN e.state IN ('active', 'awaiting_orders') THEN 1 ELSE 0 END AS under_way,
    e.entered_at AS first_at,
    COALESCE(
      (SELECT MAX(m.sent_at) FROM messages m WHERE m.campaign = e.campaign AND m.customer = e.customer AND m.entry = e.entry),
      CASE WHEN e.state NOT IN ('cancelled', 'left_out') THEN e.entered_at END) AS last_at
  FROM journey_entries e LEFT JOIN customer_merges merged ON merged.old_id = e.customer;
