-- Times are seconds since 1970.

-- The next time of each schedule. The replica that moves it on makes that time's tasks.
CREATE TABLE schedules (schedule TEXT PRIMARY KEY, next_at BIGINT NOT NULL);

-- What is left to do about one run. step is START, WEBHOOK or EMAIL.
CREATE TABLE schedule_tasks (
  thread TEXT NOT NULL,
  step TEXT NOT NULL,
  schedule TEXT NOT NULL,
  due_at BIGINT NOT NULL,
  attempts INTEGER NOT NULL,
  try_at BIGINT NOT NULL,
  PRIMARY KEY (thread, step)
);
