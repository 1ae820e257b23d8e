-- A branch's entries begin after the position at which it was forked. Its family's record says
-- which relative holds the earlier ones.
ALTER TABLE threads ADD COLUMN family TEXT;

CREATE TABLE families (
  id TEXT PRIMARY KEY,
  body TEXT NOT NULL
);
