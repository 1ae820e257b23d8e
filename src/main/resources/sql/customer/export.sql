-- Each query is a list in a customer's export, named by the comment above it. %1$s is their numbers.
-- A column whose name ends in At is a time. Micros marks millionths, and Json marks JSON.

-- otherIds
SELECT external_id AS "id" FROM customer_aliases WHERE customer_id IN (%1$s) ORDER BY 1;

-- tags
SELECT tag FROM customer_tags WHERE customer_id IN (%1$s) ORDER BY 1;

-- orders
SELECT reference AS "order", placed_at AS "placedAt", country, net AS "netMicros",
       refunded AS "refundedMicros", voided
FROM orders WHERE customer_id IN (%1$s) ORDER BY placed_at, id;

-- orderLines
SELECT o.reference AS "order", p.sku, COALESCE(n.name, p.name) AS "name",
       l.quantity AS "quantityMicros", l.amount AS "amountMicros"
FROM orders o
JOIN order_lines l ON l.order_id = o.id
JOIN products p ON p.id = l.product_id
LEFT JOIN product_names n ON n.product_id = p.id AND n.number = l.name_number
WHERE o.customer_id IN (%1$s) ORDER BY o.placed_at, o.id, p.sku;

-- events
SELECT name, occurred_at AS "occurredAt", revenue AS "revenueMicros", properties AS "propertiesJson"
FROM customer_events WHERE customer_id IN (%1$s) ORDER BY occurred_at, id;

-- campaignHistory
SELECT COALESCE(m.name, m.id) AS campaign, m.channel, COALESCE(x.sent_at, m.sent_at) AS "sentAt",
       x.opened, x.clicked, x.converted, x.unsubscribed, x.bounced, x.revenue AS "revenueMicros"
FROM campaign_touches x JOIN past_campaigns m ON m.id = x.campaign_id
WHERE x.customer_id IN (%1$s) ORDER BY 3, 1;

-- journeys
SELECT campaign, entered_at AS "enteredAt", state, step
FROM journey_entries WHERE customer IN (%1$s) ORDER BY entered_at, campaign;

-- messages
SELECT campaign, channel, address, status, detail, sent_at AS "sentAt", delivered_at AS "deliveredAt",
       opened_at AS "openedAt", clicked_at AS "clickedAt", unsubscribed_at AS "unsubscribedAt",
       complained_at AS "complainedAt", content AS "contentJson"
FROM messages WHERE customer IN (%1$s) AND campaign IS NOT NULL ORDER BY queued_at, id;
