-- The customers whose details were erased. Their rows stay, anonymous, so that totals hold.
CREATE TABLE erased_customers (customer_id INTEGER PRIMARY KEY, erased_at BIGINT NOT NULL);

-- The SHA-256 of each id, email address and phone number that they had, by which imports know them.
CREATE TABLE erased_names (digest TEXT PRIMARY KEY, customer_id INTEGER NOT NULL);
