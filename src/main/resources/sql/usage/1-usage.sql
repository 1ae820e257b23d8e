-- A day is a UTC date, as 2026-01-31. Costs are in billionths of the prices' currency.
CREATE TABLE daily_usage (
  day TEXT NOT NULL,
  owner TEXT NOT NULL,
  agent TEXT NOT NULL,
  calls BIGINT NOT NULL,
  unpriced_calls BIGINT NOT NULL,
  input_tokens BIGINT NOT NULL,
  cached_tokens BIGINT NOT NULL,
  output_tokens BIGINT NOT NULL,
  cost BIGINT NOT NULL,
  full_history_input BIGINT NOT NULL,
  full_history_cached BIGINT NOT NULL,
  full_history_cost BIGINT NOT NULL,
  PRIMARY KEY (day, owner, agent)
);
