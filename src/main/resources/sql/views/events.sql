-- An event's properties are left out, as they may hold anything.
SELECT customer_id AS person, name, occurred_at AS "day", revenue FROM customer_events WHERE occurred_at < ?
