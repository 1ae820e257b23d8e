package dev.pleat.api.auth;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.tool.Token;
import java.time.Clock;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jose4j.jwa.AlgorithmConstraints.ConstraintType;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumer;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;

/** Sign-in by the JWTs of one OpenID Connect issuer. A token's subject is the user. */
public final class Issuer implements SignIn {
  /** Only public-key signatures: a published key must never serve as a shared secret. */
  private static final List<String> ALGORITHMS =
      List.of(
          "RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA");

  private static final int MOST_CLOCK_SKEW_SECONDS = 30;

  private final Terms terms;
  private final IssuerKeys keys;
  private final JwtConsumer consumer;

  /**
   * Which tokens are accepted, and how their roles are read.
   *
   * @param keysUrl the issuer's key set; without it, the one that its discovery document names
   * @param roleClaims each a claim's name, or a dotted path to one
   * @param roleNames the issuer's name for each role
   */
  public record Terms(
      String issuer,
      String audience,
      Optional<String> keysUrl,
      List<String> roleClaims,
      Map<Role, String> roleNames) {}

  public Issuer(Terms terms, Clock clock) {
    this.terms = terms;
    this.keys = new IssuerKeys(terms, clock);
    this.consumer =
        new JwtConsumerBuilder()
            .setVerificationKeyResolver((signature, nesting) -> keys.verifying(signature))
            .setJwsAlgorithmConstraints(ConstraintType.PERMIT, ALGORITHMS.toArray(String[]::new))
            .setExpectedIssuer(terms.issuer())
            .setExpectedAudience(terms.audience())
            .setRequireSubject()
            .setRequireExpirationTime()
            .setAllowedClockSkewInSeconds(MOST_CLOCK_SKEW_SECONDS)
            .build();
  }

  @Override
  public String mode() {
    return "jwt";
  }

  @Override
  public boolean blocks() {
    return true;
  }

  @Override
  public User check(String bearer) {
    if (bearer.isEmpty()) {
      throw new NotSignedIn("Send an access token in the header Authorization: Bearer TOKEN.");
    }
    try {
      return user(consumer.processToClaims(bearer), bearer);
    } catch (InvalidJwtException invalid) {
      if (invalid.getCause() instanceof IssuerKeys.Unreachable unreachable) {
        throw unreachable;
      }
      throw new NotSignedIn(explain(invalid));
    } catch (MalformedClaimException | ArithmeticException malformed) {
      throw new NotSignedIn("The token's sub or exp has the wrong form.");
    }
  }

  private User user(JwtClaims claims, String bearer) throws MalformedClaimException {
    String subject = claims.getSubject();
    if (subject.isBlank() || (subject + "/").startsWith(User.LOCAL.id() + "/")) {
      throw new NotSignedIn(
          "A token's sub cannot be blank or \"local\", or start with \"local/\".");
    }
    // Clock skew is allowed only at a token's start. A socket opened after its expiry would close
    // at once.
    Instant expires = Instant.ofEpochMilli(claims.getExpirationTime().getValueInMillis());
    if (expires.isBefore(Instant.now())) {
      throw new NotSignedIn("The token has expired.");
    }
    JsonNode all = Json.tree(claims.getClaimsMap());
    Set<String> held = terms.roleClaims().stream().flatMap(at -> names(all, at)).collect(toSet());
    // A built-in role comes only from the issuer's name for it, whatever other names a token has.
    Set<String> roles = new HashSet<>(held);
    roles.remove("");
    for (Role role : Role.values()) {
      if (held.contains(terms.roleNames().get(role))) {
        roles.add(role.key());
      } else {
        roles.remove(role.key());
      }
    }
    return new User(subject, roles, all, new Token(bearer, expires));
  }

  /** A claim is a list of names, or like {@code scope} one text with spaces between them. */
  private static Stream<String> names(JsonNode claims, String at) {
    JsonNode claim = claims.has(at) ? claims.path(at) : claims.at("/" + at.replace('.', '/'));
    return claim.isArray()
        ? claim.valueStream().map(JsonNode::asText)
        : Stream.of(claim.asText().split(" ", -1));
  }

  /** Uses our own words, because the library's message quotes the token. */
  private String explain(InvalidJwtException invalid) {
    if (invalid.hasExpired()) {
      return "The token has expired.";
    }
    if (invalid.hasErrorCode(ErrorCodes.AUDIENCE_INVALID)
        || invalid.hasErrorCode(ErrorCodes.AUDIENCE_MISSING)) {
      return "The token's aud must include " + terms.audience() + ".";
    }
    return "The token is not a current JWT with sub and exp, signed by " + terms.issuer() + ".";
  }
}
