package dev.pleat.outbound;

import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Instant;
import java.util.HexFormat;

/** A webhook's request, which its receiver can check. */
public final class SignedPost {
  private SignedPost() {}

  /** A post whose id is the same on every attempt. */
  public static HttpRequest.Builder to(
      URI url, String secret, String id, String json, Instant now) {
    long time = now.getEpochSecond();
    String signature = HexFormat.of().formatHex(Hmac.sign("HmacSHA256", secret, time + "." + json));
    return HttpRequest.newBuilder(url)
        .header("Content-Type", "application/json")
        .header("Idempotency-Key", id)
        .header("Pleat-Signature", "t=" + time + ",v1=" + signature)
        .POST(HttpRequest.BodyPublishers.ofString(json));
  }
}
