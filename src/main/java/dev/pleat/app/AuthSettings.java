package dev.pleat.app;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.util.List;
import java.util.Optional;

/** Who may use the server. */
@ConfigMapping(prefix = "pleat")
public interface AuthSettings {
  /** One bearer key for everyone. */
  Optional<String> apiKey();

  /** A bearer key that opens only the metrics. */
  Optional<String> metricsKey();

  /** Other sites whose pages may call the server. */
  Optional<List<String>> allowedOrigins();

  Jwt jwt();

  /** Sign-in through an OpenID Connect issuer. */
  interface Jwt {
    /** Exactly as its tokens give it in {@code iss}. */
    Optional<String> issuer();

    @WithDefault("pleat")
    String audience();

    /** For an issuer with no discovery document, or one that Pleat reaches under another name. */
    Optional<String> jwksUrl();

    @WithDefault("roles,groups,realm_access.roles")
    List<String> roleClaims();

    @WithDefault("importer")
    String importerRole();

    @WithDefault("approver")
    String approverRole();

    /**
     * Tools that wait for an approver's consent. {@code *} keeps every approval for approvers.
     * Without it, the packs choose.
     */
    Optional<List<String>> guardedTools();

    /**
     * Encrypts socket tickets and users' stored tokens. Without it, one is made and kept in the SQL
     * database.
     */
    Optional<String> ticketSecret();
  }
}
