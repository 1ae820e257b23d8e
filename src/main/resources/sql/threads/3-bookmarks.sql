-- Times are milliseconds since the epoch.
CREATE TABLE bookmarks (
  arrival INTEGER PRIMARY KEY,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  ends INTEGER NOT NULL
);
CREATE INDEX bookmarks_by_key ON bookmarks (key, arrival);
CREATE INDEX bookmarks_by_end ON bookmarks (ends);

CREATE TABLE expiries (
  thread TEXT PRIMARY KEY,
  ends INTEGER NOT NULL
);
CREATE INDEX expiries_by_end ON expiries (ends);
