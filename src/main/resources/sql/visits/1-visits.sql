-- The last minute's requests for tracked links. link is a link's position, -1 for the image that
-- reports an open, or -2 for the unsubscribe page.
CREATE TABLE link_visits (
  message TEXT NOT NULL,
  link INTEGER NOT NULL,
  visited_at BIGINT NOT NULL,
  automatic INTEGER NOT NULL,
  counted INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (message, link, visited_at)
);
CREATE INDEX link_visits_in_order ON link_visits (counted, visited_at);
