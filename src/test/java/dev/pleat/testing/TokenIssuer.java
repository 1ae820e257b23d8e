package dev.pleat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import dev.pleat.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jose4j.jwk.EcJwkGenerator;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.jwk.PublicJsonWebKey;
import org.jose4j.jwk.RsaJwkGenerator;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.EllipticCurves;
import org.jose4j.lang.JoseException;

/** An OpenID Connect issuer on loopback: a discovery document, a key set, and tokens to order. */
public final class TokenIssuer implements AutoCloseable {
  private final HttpServer server;
  private final AtomicInteger keyFetches = new AtomicInteger();
  private volatile PublicJsonWebKey key;
  private volatile boolean down;

  public TokenIssuer() {
    try {
      key = RsaJwkGenerator.generateJwk(2048);
      key.setKeyId("first");
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException | JoseException e) {
      throw new IllegalStateException(e);
    }
    serve(
        "/.well-known/openid-configuration",
        () -> Json.object().put("issuer", url()).put("jwks_uri", url() + "/keys").toString());
    serve(
        "/keys",
        () -> {
          keyFetches.incrementAndGet();
          return new JsonWebKeySet(key).toJson();
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** The claims of a token that is good for an hour. */
  public ObjectNode claims(String user, String... roles) {
    return Json.object()
        .put("iss", url())
        .put("aud", "pleat")
        .put("sub", user)
        .put("exp", Instant.now().plusSeconds(3600).getEpochSecond())
        .set("roles", Json.tree(roles));
  }

  public String token(String user, String... roles) {
    return sign(claims(user, roles));
  }

  public String sign(JsonNode claims) {
    JsonWebSignature signature = new JsonWebSignature();
    signature.setPayload(claims.toString());
    signature.setKey(key.getPrivateKey());
    signature.setKeyIdHeaderValue(key.getKeyId());
    signature.setAlgorithmHeaderValue(key.getKeyType().equals("RSA") ? "RS256" : "ES256");
    try {
      return signature.getCompactSerialization();
    } catch (JoseException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Replaces its key with a new one, of another kind. */
  public void rotate() throws JoseException {
    PublicJsonWebKey next = EcJwkGenerator.generateJwk(EllipticCurves.P256);
    next.setKeyId(UUID.randomUUID().toString());
    key = next;
  }

  public byte[] publicKey() {
    return key.getPublicKey().getEncoded();
  }

  public void setDown(boolean down) {
    this.down = down;
  }

  public int keyFetches() {
    return keyFetches.get();
  }

  private void serve(String path, Supplier<String> document) {
    server.createContext(
        path,
        exchange -> {
          byte[] body = document.get().getBytes(UTF_8);
          exchange.sendResponseHeaders(down ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
