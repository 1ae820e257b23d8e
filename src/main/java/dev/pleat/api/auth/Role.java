package dev.pleat.api.auth;

/** What a user may do to shared data, beyond working in their own threads. */
public enum Role {
  /** Changes stored records, such as documents. */
  IMPORTER,
  /** Approves guarded tools, and makes the changes that reach people outside. */
  APPROVER
}
