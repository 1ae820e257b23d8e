SELECT o.id AS order_id, o.customer_id AS person, o.placed_at AS "day", o.placed_at AS "month", p.sku,
       l.quantity, l.amount, CASE WHEN l.quantity > 0 AND l.amount > 0 THEN 1 ELSE 0 END AS is_purchase
FROM orders o
JOIN order_lines l ON l.order_id = o.id
JOIN products p ON p.id = l.product_id
WHERE o.placed_at < ? AND o.voided = 0
