package dev.pleat.api.auth;

import java.util.Locale;

/** What a user may do to shared data, beyond working in their own threads. */
public enum Role {
  /** Changes stored records, such as documents. */
  IMPORTER,
  /** Approves guarded tools, and makes the changes that reach people outside. */
  APPROVER;

  /** Its name among a user's roles, whatever the issuer calls it. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
