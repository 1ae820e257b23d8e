package dev.pleat.api.auth;

import dev.pleat.json.Json;
import java.io.IOException;
import java.security.Key;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;
import org.jose4j.http.Get;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.resolvers.JwksVerificationKeyResolver;
import org.jose4j.lang.JoseException;
import org.jose4j.lang.UnresolvableKeyException;
import org.jspecify.annotations.Nullable;

/**
 * An issuer's public keys, fetched when first needed, when they are old, and when a token names a
 * new one. However many tokens ask, the issuer is asked at most once in {@link #PAUSE}, and while
 * it is down the keys that were last seen stay in use.
 */
public final class IssuerKeys {
  private static final Logger LOG = Logger.getLogger(IssuerKeys.class);
  private static final Duration PAUSE = Duration.ofSeconds(5);
  private static final Duration FRESH = Duration.ofMinutes(5);
  private static final int TIMEOUT_MILLIS = 3_000;

  private final Issuer.Terms terms;
  private final Clock clock;
  private final ReentrantLock fetching = new ReentrantLock();
  private volatile @Nullable JwksVerificationKeyResolver known;
  private volatile Instant asked = Instant.EPOCH;

  /** No key has been fetched yet, so no token can be judged. */
  public static final class Unreachable extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Unreachable() {
      super("The token issuer's keys cannot be fetched. Try again shortly.", null, false, false);
    }
  }

  IssuerKeys(Issuer.Terms terms, Clock clock) {
    this.terms = terms;
    this.clock = clock;
  }

  Key verifying(JsonWebSignature signature) throws UnresolvableKeyException {
    if (known == null || (askedMoreThan(FRESH) && !fetching.isLocked())) {
      refresh();
    }
    try {
      return resolve(signature);
    } catch (UnresolvableKeyException perhapsNew) {
      refresh();
      return resolve(signature);
    }
  }

  private Key resolve(JsonWebSignature signature) throws UnresolvableKeyException {
    JwksVerificationKeyResolver keys = known;
    if (keys == null) {
      throw new Unreachable();
    }
    return keys.resolveKey(signature, List.of());
  }

  private void refresh() {
    fetching.lock();
    try {
      if (askedMoreThan(PAUSE)) {
        fetch();
        asked = clock.instant();
      }
    } finally {
      fetching.unlock();
    }
  }

  private void fetch() {
    try {
      String url = terms.keysUrl().isPresent() ? terms.keysUrl().get() : discover();
      var keys = new JwksVerificationKeyResolver(new JsonWebKeySet(get(url)).getJsonWebKeys());
      keys.setDisambiguateWithVerifySignature(true);
      known = keys;
    } catch (IOException | JoseException | RuntimeException failure) {
      LOG.warnf("The keys of %s could not be fetched: %s", terms.issuer(), failure);
    }
  }

  private String discover() throws IOException {
    String url = terms.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration";
    return Json.parse(get(url))
        .map(document -> document.path("jwks_uri").textValue())
        .orElseThrow(() -> new IOException(url + " names no jwks_uri"));
  }

  private static String get(String url) throws IOException {
    Get get = new Get();
    get.setConnectTimeout(TIMEOUT_MILLIS);
    get.setReadTimeout(TIMEOUT_MILLIS);
    get.setRetries(0);
    return get.get(url).getBody();
  }

  private boolean askedMoreThan(Duration ago) {
    return asked.plus(ago).isBefore(clock.instant());
  }
}
