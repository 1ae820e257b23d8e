package dev.pleat.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.testing.TestClock;
import dev.pleat.testing.TokenIssuer;
import dev.pleat.tool.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.HmacKey;
import org.jose4j.lang.JoseException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IssuerTest {
  private final TokenIssuer source = new TokenIssuer();
  private final TestClock clock = new TestClock(Instant.now().toString());
  private final Issuer issuer =
      new Issuer(
          new Issuer.Terms(
              source.url(),
              "pleat",
              Optional.empty(),
              List.of("roles", "realm_access.roles", "https://shop.example/roles", "scope"),
              Map.of(Role.IMPORTER, "importer", Role.APPROVER, "marketing-lead")),
          clock);

  @AfterEach
  void stop() {
    source.close();
  }

  @Test
  void aTokenGivesItsSubjectRolesClaimsAndExpiry() {
    ObjectNode claims =
        source.claims("ana", "importer", "approver", "customer").put("tier", "gold");
    String token = source.sign(claims);

    User user = issuer.check(token);

    assertThat(user.id()).isEqualTo("ana");
    assertThat(user.roles())
        .as("this issuer's approvers are its marketing leads")
        .containsExactlyInAnyOrder("importer", "customer");
    assertThat(user.claims().path("tier").asText()).isEqualTo("gold");
    assertThat(user.token())
        .isEqualTo(new Token(token, Instant.ofEpochSecond(claims.path("exp").asLong())));
    assertThat(user.toString()).doesNotContain(token);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'realm_access':{'roles':['marketing-lead']}}",
        "{'https://shop.example/roles':['marketing-lead']}",
        "{'scope':'openid marketing-lead'}"
      })
  void rolesAreReadWhereverIssuersPutThem(String more) {
    assertThat(issuer.check(tokenWith(more)).roles()).contains("approver", "marketing-lead");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'iss':'https://other.example'}",
        "{'aud':'another-app'}",
        "{'aud':null}",
        "{'exp':1000}",
        "{'exp':null}",
        "{'exp':'soon'}",
        "{'nbf':99999999999}",
        "{'sub':null}",
        "{'sub':''}",
        "{'sub':7}",
        "{'sub':'local'}"
      })
  void aTokenWithAWrongClaimIsRefusedAndNotQuoted(String change) {
    String token = tokenWith(change);

    assertThatThrownBy(() -> issuer.check(token))
        .isInstanceOf(NotSignedIn.class)
        .hasMessageNotContaining(token.substring(0, 20));
  }

  @Test
  void onlyTheIssuersPrivateKeyMakesAToken() throws JoseException {
    String claims = source.claims("ana").toString();
    JsonWebSignature withPublicKey = new JsonWebSignature();
    withPublicKey.setPayload(claims);
    withPublicKey.setAlgorithmHeaderValue("HS256");
    withPublicKey.setKey(new HmacKey(source.publicKey()));
    String unsigned = encode("{\"alg\":\"none\"}") + "." + encode(claims) + ".";
    String altered = source.token("ben").replaceFirst("\\..*\\.", "." + encode(claims) + ".");

    for (String token :
        List.of(withPublicKey.getCompactSerialization(), unsigned, altered, "a.b.c", "")) {
      assertThatThrownBy(() -> issuer.check(token)).isInstanceOf(NotSignedIn.class);
    }
  }

  @Test
  void aNewKeyIsFetchedButNotForEveryTokenThatAsks() throws JoseException {
    String old = source.token("ana");
    issuer.check(old);
    source.rotate();
    clock.advance(Duration.ofSeconds(6));

    assertThat(issuer.check(source.token("ana")).id()).isEqualTo("ana");
    for (int i = 0; i < 20; i++) {
      assertThatThrownBy(() -> issuer.check(old)).isInstanceOf(NotSignedIn.class);
    }
    assertThat(source.keyFetches()).isEqualTo(2);
  }

  @Test
  void aWithdrawnKeyStopsWorkingWithinFiveMinutes() throws JoseException {
    String old = source.token("ana");
    issuer.check(old);
    source.rotate();
    clock.advance(Duration.ofSeconds(301));

    assertThatThrownBy(() -> issuer.check(old)).isInstanceOf(NotSignedIn.class);
  }

  @Test
  void anIssuerThatIsDownMattersOnlyUntilItsKeysHaveBeenSeen() {
    String token = source.token("ana");
    source.setDown(true);
    assertThatThrownBy(() -> issuer.check(token)).isInstanceOf(IssuerKeys.Unreachable.class);

    source.setDown(false);
    clock.advance(Duration.ofSeconds(6));
    issuer.check(token);
    source.setDown(true);
    clock.advance(Duration.ofMinutes(10));

    assertThat(issuer.check(token).id()).isEqualTo("ana");
  }

  private String tokenWith(String change) {
    ObjectNode claims = source.claims("ana");
    return source.sign(claims.setAll(Json.read(change.replace('\'', '"'), ObjectNode.class)));
  }

  private static String encode(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }
}
