package dev.pleat.api;

import dev.pleat.api.auth.SignedIn;
import dev.pleat.api.auth.User;
import dev.pleat.async.Capacity;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Lets large bodies into memory only as fast as there is room for them, whether they come with a
 * request or answer one. It runs once the user is known, and before any body is read.
 *
 * <p>This room is apart from that for tool results: a request may wait for a turn, so a turn must
 * never wait for a request.
 */
public final class LargeBodies implements Handler<RoutingContext> {
  private static final Pattern STORED_TEXT =
      Pattern.compile("/v1/threads/[^/]+/(results|files)/[^/]+");
  private static final long STORED_TEXT_BYTES = 5_000_000;

  /** A slow client must not keep the room from others. */
  static final Duration LONGEST_TRANSFER = Duration.ofMinutes(1);

  private final Capacity room = Capacity.ofText(6, 0.25);
  private final long largestBody;
  private final Predicate<String> streamsToDisk;

  /** Takes the limit on a body, and a test for the paths whose bodies are never held. */
  public LargeBodies(long largestBody, Predicate<String> streamsToDisk) {
    this.largestBody = largestBody;
    this.streamsToDisk = streamsToDisk;
  }

  Capacity.Claim claim(User user) {
    return room.claim(user.id());
  }

  @Override
  public void handle(RoutingContext routed) {
    HttpServerRequest request = routed.request();
    boolean download = STORED_TEXT.matcher(routed.normalizedPath()).matches();
    long size = download ? STORED_TEXT_BYTES : declaredSize(request);
    if (size <= Capacity.SMALL_TEXT || streamsToDisk.test(routed.normalizedPath())) {
      routed.next();
      return;
    }
    Capacity.Claim claim = room.claim(SignedIn.find(routed).map(User::id).orElse(""));
    routed.addEndHandler(ended -> claim.close());
    Context context = routed.vertx().getOrCreateContext();
    claim
        .take(size)
        .subscribe()
        .with(granted -> context.runOnContext(now -> admit(routed, claim, download)));
  }

  private static void admit(RoutingContext routed, Capacity.Claim claim, boolean download) {
    if (routed.response().closed()) {
      claim.close();
      return;
    }
    HttpServerRequest request = routed.request();
    long timer =
        routed.vertx().setTimer(LONGEST_TRANSFER.toMillis(), late -> request.connection().close());
    routed.addEndHandler(ended -> routed.vertx().cancelTimer(timer));
    if (!download) {
      routed.addHeadersEndHandler(answering -> claim.close());
      request
          .end()
          .onSuccess(
              read -> {
                routed.vertx().cancelTimer(timer);
                claim.settle(request.bytesRead()).subscribe().with(settled -> {});
              });
    }
    routed.next();
  }

  private long declaredSize(HttpServerRequest request) {
    String length = request.getHeader("Content-Length");
    if (length != null) {
      return Math.min(largestBody, Long.parseLong(length));
    }
    return request.getHeader("Content-Type") == null
            || request.isEnded()
            || request.method().equals(HttpMethod.GET)
        ? 0
        : largestBody;
  }
}
