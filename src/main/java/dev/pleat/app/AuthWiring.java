package dev.pleat.app;

import dev.pleat.agent.Engine;
import dev.pleat.api.Approvals;
import dev.pleat.api.AuthFilter;
import dev.pleat.api.auth.Issuer;
import dev.pleat.api.auth.Role;
import dev.pleat.api.auth.SignIn;
import dev.pleat.api.auth.Sites;
import dev.pleat.api.auth.Tickets;
import dev.pleat.credential.TokenVault;
import dev.pleat.pack.Pack;
import dev.pleat.pack.Packs;
import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.tool.Agents;
import io.quarkus.vertx.http.runtime.filters.Filters;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/** Chooses how users sign in, and puts the sign-in check before every route. */
class AuthWiring {
  static final int BEFORE_OTHER_FILTERS = 1_000;

  @Singleton
  SignIn signIn(AuthSettings settings, Config config, Clock clock) {
    Optional<String> key = key(settings.apiKey());
    Optional<String> issuer = settings.jwt().issuer();
    if (key.isPresent() && issuer.isPresent()) {
      throw new StartupProblem("Set PLEAT_API_KEY or PLEAT_JWT_ISSUER, not both.");
    }
    if (key.isPresent()) {
      return new SignIn.SharedKey(key.get());
    }
    if (issuer.isPresent()) {
      return new Issuer(terms(issuer.get(), settings.jwt()), clock);
    }
    String host = config.getValue("quarkus.http.host", String.class);
    if (!isLoopback(host)) {
      throw new StartupProblem(
          "With no sign-in it listens only on loopback, and QUARKUS_HTTP_HOST is %s. Set PLEAT_API_KEY or PLEAT_JWT_ISSUER."
              .formatted(host));
    }
    return new SignIn.None();
  }

  @Singleton
  Tickets tickets(AuthSettings settings, Database database, Clock clock) {
    return new Tickets(secret(settings, database), clock);
  }

  @Singleton
  TokenVault vault(AuthSettings settings, Database database, Clock clock) {
    return new TokenVault(database, secret(settings, database), clock);
  }

  /** It is the shared key, if there is one, so that changing that ends the tickets too. */
  private static String secret(AuthSettings settings, Database database) {
    return key(settings.apiKey())
        .or(settings.jwt()::ticketSecret)
        .or(() -> settings.jwt().issuer().map(issuer -> storedSecret(database)))
        .orElseGet(AuthWiring::newSecret);
  }

  @Singleton
  Approvals approvals(Engine engine, AuthSettings settings, Packs packs) {
    return new Approvals(engine, GuardedTools.of(settings, packs)::needsRoleToApprove);
  }

  void install(
      @Observes Filters filters,
      AuthSettings settings,
      SignIn signIn,
      Tickets tickets,
      Packs packs,
      Agents agents) {
    Optional<SignIn.SharedKey> metricsKey = key(settings.metricsKey()).map(SignIn.SharedKey::new);
    AuthFilter filter =
        new AuthFilter(
            sites(settings, signIn),
            signIn,
            tickets,
            metricsKey,
            packs.on().stream().map(Pack::routes).toList(),
            agents);
    filters.register(filter, BEFORE_OTHER_FILTERS);
  }

  private static Sites sites(AuthSettings settings, SignIn signIn) {
    try {
      return new Sites(settings.allowedOrigins().orElse(List.of()), signIn instanceof SignIn.None);
    } catch (IllegalArgumentException mistake) {
      throw new StartupProblem("In PLEAT_ALLOWED_ORIGINS, " + mistake.getMessage());
    }
  }

  private static Issuer.Terms terms(String issuer, AuthSettings.Jwt jwt) {
    if (!jwt.jwksUrl().orElse(issuer).matches("https?://\\S+")) {
      throw new StartupProblem(
          "PLEAT_JWT_ISSUER, or else PLEAT_JWT_JWKS_URL, must be an address such as https://login.example/realms/main.");
    }
    Map<Role, String> names =
        Map.of(Role.IMPORTER, jwt.importerRole(), Role.APPROVER, jwt.approverRole());
    return new Issuer.Terms(issuer, jwt.audience(), jwt.jwksUrl(), jwt.roleClaims(), names);
  }

  /** A key that was read from a file often ends in a line break. */
  private static Optional<String> key(Optional<String> given) {
    return given.map(String::strip).filter(key -> !key.isEmpty());
  }

  private static boolean isLoopback(String host) {
    try {
      return Stream.of(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    } catch (UnknownHostException unknown) {
      return false;
    }
  }

  /** The first replica to start makes the secret, and the others read it. */
  private static String storedSecret(Database database) {
    Migrations.apply(database, "auth", List.of("1-auth.sql"));
    return database.write(
        "auth_secrets",
        sql -> {
          sql.update(
              "INSERT INTO auth_secrets VALUES ('tickets', ?) ON CONFLICT (name) DO NOTHING",
              newSecret());
          return sql.first(
                  "SELECT secret FROM auth_secrets WHERE name = 'tickets'", row -> row.getString(1))
              .orElseThrow();
        });
  }

  private static String newSecret() {
    return UUID.randomUUID().toString() + UUID.randomUUID();
  }
}
