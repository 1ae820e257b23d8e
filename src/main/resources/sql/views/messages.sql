-- Pleat's own sends are dated by the clock, so the as-of date does not hide them.
SELECT x.customer_id AS person, COALESCE(m.name, m.id) AS campaign, m.channel,
       COALESCE(x.sent_at, m.sent_at) AS "day", x.opened, x.clicked, x.unsubscribed
FROM campaign_touches x
JOIN past_campaigns m ON m.id = x.campaign_id
WHERE m.own = 1 OR COALESCE(x.sent_at, m.sent_at, 0) < ?
