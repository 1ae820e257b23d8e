SELECT c.id AS person, COALESCE(c.country, t.country) AS country, t.first_purchase_at AS cohort,
       t.first_purchase_at AS first_purchase, t.last_purchase_at AS last_purchase,
       COALESCE(t.orders, 0) AS purchases, COALESCE(t.net, 0) AS net
FROM customers c
LEFT JOIN customer_totals t ON t.customer_id = c.id
