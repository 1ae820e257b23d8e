-- Each thread's latest request for a role's approval. Only its log says whether that is still open.
CREATE TABLE approval_requests (
  id TEXT PRIMARY KEY,
  thread TEXT NOT NULL UNIQUE,
  position BIGINT NOT NULL,
  answer_id TEXT NOT NULL,
  asked_at BIGINT NOT NULL
);

CREATE TABLE approval_roles (
  request TEXT NOT NULL REFERENCES approval_requests ON DELETE CASCADE,
  role TEXT NOT NULL,
  PRIMARY KEY (request, role)
);
CREATE INDEX approval_roles_by_role ON approval_roles (role);
