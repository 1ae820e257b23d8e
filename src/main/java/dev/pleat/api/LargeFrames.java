package dev.pleat.api;

import dev.pleat.api.auth.SignedIn;
import dev.pleat.api.auth.User;
import dev.pleat.async.Capacity;
import dev.pleat.json.Json;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

/**
 * Deals with a socket's large frames before they are whole, which is before the socket's own code
 * sees them. They take turns for memory, and one that is too large or too slow is told so. Vert.x
 * would drop the connection without a word.
 */
@Singleton
class LargeFrames {
  static final String REFUSAL = "A frame can have at most 4 MiB.";
  private static final String TOO_SLOW = "A frame of over 64 KiB must arrive within a minute.";
  private static final int AFTER_SIGN_IN = 1;

  /**
   * The rest of the frame is dropped meanwhile, since many clients read nothing until it is sent.
   */
  private static final int SECONDS_TO_CLOSE = 10;

  private final Capacity room = Capacity.ofText(2, 0.125);

  void install(@Observes Filters filters) {
    filters.register(this::watch, AFTER_SIGN_IN);
  }

  private void watch(RoutingContext routed) {
    if ("websocket".equalsIgnoreCase(routed.request().getHeader("Upgrade"))
        && routed.request().connection() instanceof ConnectionBase connection) {
      watch(connection, SignedIn.find(routed).map(User::id).orElse(""));
    }
    routed.next();
  }

  private void watch(ConnectionBase connection, String user) {
    ChannelPipeline pipeline = connection.channel().pipeline();
    // The frame decoder will take this one's place. HTTP/2 has none, and cannot be upgraded.
    ChannelHandlerContext decoder = pipeline.context(HttpRequestDecoder.class);
    if (decoder == null) {
      return;
    }
    if (pipeline.get(AfterDecoder.class) != null) {
      pipeline.remove(AfterDecoder.class);
      pipeline.remove(ArrivingMessage.class);
    }
    ChannelHandlerContext last = connection.channelHandlerContext();
    var arriving =
        new ArrivingMessage(
            () -> room.claim(user),
            LargeBodies.LONGEST_TRANSFER,
            () -> refuse(last, WebSocketCloseStatus.POLICY_VIOLATION, "too_slow", TOO_SLOW));
    pipeline.addBefore(decoder.name(), "arriving-message", arriving);
    pipeline.addBefore(last.name(), "large-frames", new AfterDecoder(arriving));
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // The connection is closed whether or not they arrive.
  private static void refuse(
      ChannelHandlerContext channel, WebSocketCloseStatus status, String code, String message) {
    channel.write(new TextWebSocketFrame(Json.write(AgUi.error(code, message))));
    channel.writeAndFlush(new CloseWebSocketFrame(status, code));
    channel.executor().schedule(() -> channel.close(), SECONDS_TO_CLOSE, TimeUnit.SECONDS);
  }

  private static final class AfterDecoder extends ChannelInboundHandlerAdapter {
    private final ArrivingMessage arriving;

    AfterDecoder(ArrivingMessage arriving) {
      this.arriving = arriving;
    }

    @Override
    public void channelRead(ChannelHandlerContext channel, Object message) {
      if (message instanceof WebSocketFrame frame) {
        arriving.decoded(frame);
      }
      channel.fireChannelRead(message);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext channel, Throwable failure) {
      if (failure instanceof CorruptedWebSocketFrameException bad
          && bad.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG)) {
        refuse(channel, bad.closeStatus(), "too_large", REFUSAL);
      } else {
        channel.fireExceptionCaught(failure);
      }
    }
  }
}
