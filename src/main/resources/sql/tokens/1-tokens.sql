-- The latest bearer token that each thread's owner brought to it, encrypted.
CREATE TABLE user_tokens (
  thread TEXT NOT NULL,
  owner TEXT NOT NULL,
  sealed TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (thread, owner)
);
CREATE INDEX user_tokens_by_expiry ON user_tokens (expires_at);
