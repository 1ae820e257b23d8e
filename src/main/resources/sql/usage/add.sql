INSERT INTO daily_usage AS old VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (day, owner, agent) DO UPDATE SET
  calls = old.calls + excluded.calls,
  unpriced_calls = old.unpriced_calls + excluded.unpriced_calls,
  input_tokens = old.input_tokens + excluded.input_tokens,
  cached_tokens = old.cached_tokens + excluded.cached_tokens,
  output_tokens = old.output_tokens + excluded.output_tokens,
  cost = old.cost + excluded.cost,
  full_history_input = old.full_history_input + excluded.full_history_input,
  full_history_cached = old.full_history_cached + excluded.full_history_cached,
  full_history_cost = old.full_history_cost + excluded.full_history_cost
