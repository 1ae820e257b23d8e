package dev.pleat.api;

import dev.pleat.async.Capacity;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bytes of a socket's message while it arrives, in one frame or in several. Past a small
 * text, the socket is not read until there is room for the largest message. It sits in front of the
 * frame decoder, and is used only on the connection's event loop.
 */
final class ArrivingMessage extends ChannelDuplexHandler {
  static final int MOST_BYTES = 4 << 20;

  /** The header and the mask of a client's ping or pong. */
  private static final int CONTROL_HEADER = 6;

  private final Supplier<Capacity.Claim> claims;
  private final Duration longest;
  private final Runnable onLate;
  private long bytes;
  private Capacity.@Nullable Claim claim;
  private boolean waiting;
  private @Nullable Future<?> deadline;

  /**
   * Makes one.
   *
   * @param longest how long a message may keep its room
   */
  ArrivingMessage(Supplier<Capacity.Claim> claims, Duration longest, Runnable onLate) {
    this.claims = claims;
    this.longest = longest;
    this.onLate = onLate;
  }

  /** Call with each frame that the decoder makes. */
  void decoded(WebSocketFrame frame) {
    if (frame instanceof PingWebSocketFrame || frame instanceof PongWebSocketFrame) {
      bytes -= CONTROL_HEADER + frame.content().readableBytes();
    } else if (frame.isFinalFragment()) {
      bytes = 0;
      release();
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext channel, Object message) {
    // A connection whose upgrade was refused goes on as HTTP.
    if (message instanceof ByteBuf more
        && channel.pipeline().get(WebSocketFrameDecoder.class) != null) {
      bytes += more.readableBytes();
    }
    channel.fireChannelRead(message);
    if (bytes > Capacity.SMALL_TEXT && claim == null && channel.channel().isActive()) {
      awaitRoom(channel);
    }
  }

  /** A decoder that has half a frame asks for more, even while the connection is paused. */
  @Override
  public void read(ChannelHandlerContext channel) {
    if (!waiting) {
      channel.read();
    }
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext channel) {
    release();
  }

  private void awaitRoom(ChannelHandlerContext channel) {
    Capacity.Claim asked = claims.get();
    claim = asked;
    waiting = true;
    channel.channel().config().setAutoRead(false);
    asked.take(MOST_BYTES).emitOn(channel.executor()).subscribe().with(granted -> resume(channel));
  }

  private void resume(ChannelHandlerContext channel) {
    waiting = false;
    if (claim != null) {
      deadline = channel.executor().schedule(onLate, longest.toMillis(), TimeUnit.MILLISECONDS);
    }
    channel.channel().config().setAutoRead(true);
  }

  private void release() {
    if (claim != null) {
      claim.close();
      claim = null;
    }
    if (deadline != null) {
      deadline.cancel(false);
    }
  }
}
