package dev.pleat.api;

import dev.pleat.json.Json;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import java.util.concurrent.TimeUnit;

/**
 * Answers a frame that is too large. Vert.x would drop the connection without a word, before the
 * socket's own code could send one.
 */
class LargeFrames {
  static final String REFUSAL = "A frame can have at most 4 MiB.";
  private static final int AFTER_SIGN_IN = 1;

  /**
   * The rest of the frame is dropped meanwhile, since many clients read nothing until it is sent.
   */
  private static final int SECONDS_TO_CLOSE = 10;

  void install(@Observes Filters filters) {
    filters.register(LargeFrames::watch, AFTER_SIGN_IN);
  }

  private static void watch(RoutingContext routed) {
    if ("websocket".equalsIgnoreCase(routed.request().getHeader("Upgrade"))
        && routed.request().connection() instanceof ConnectionBase connection) {
      ChannelPipeline pipeline = connection.channel().pipeline();
      if (pipeline.get(Refuser.class) == null) {
        pipeline.addBefore(
            connection.channelHandlerContext().name(), "large-frames", new Refuser());
      }
    }
    routed.next();
  }

  private static final class Refuser extends ChannelInboundHandlerAdapter {
    @Override
    @SuppressWarnings(
        "FutureReturnValueIgnored") // The connection is closed whether or not they arrive.
    public void exceptionCaught(ChannelHandlerContext channel, Throwable failure) {
      if (failure instanceof CorruptedWebSocketFrameException bad
          && bad.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG)) {
        channel.write(new TextWebSocketFrame(Json.write(AgUi.error("too_large", REFUSAL))));
        channel.writeAndFlush(new CloseWebSocketFrame(bad.closeStatus(), "too_large"));
        channel.executor().schedule(() -> channel.close(), SECONDS_TO_CLOSE, TimeUnit.SECONDS);
      } else {
        channel.fireExceptionCaught(failure);
      }
    }
  }
}
