-- The parameter is the first second that the as-of date hides.
SELECT o.id AS order_id, o.customer_id AS person, o.placed_at AS "day", o.placed_at AS "month",
       o.placed_at AS "hour", COALESCE(c.country, t.country, o.country) AS country, o.net, o.refunded,
       CASE WHEN o.gross > 0 THEN 1 ELSE 0 END AS is_purchase,
       CASE WHEN o.gross > 0 AND o.customer_id IS NOT NULL
         THEN COUNT(*) FILTER (WHERE o.gross > 0) OVER (PARTITION BY o.customer_id ORDER BY o.placed_at, o.id)
       END AS nth_purchase
FROM orders o
LEFT JOIN customers c ON c.id = o.customer_id
LEFT JOIN customer_totals t ON t.customer_id = o.customer_id
WHERE o.placed_at < ?
