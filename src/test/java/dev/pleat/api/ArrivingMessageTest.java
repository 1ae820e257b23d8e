package dev.pleat.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.async.Capacity;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ArrivingMessageTest {
  private static final int TEXT = 0x01;
  private static final int MORE = 0x00;
  private static final int LAST = 0x80;
  private static final int PONG = 0x8a;

  private final Capacity room = new Capacity(ArrivingMessage.MOST_BYTES, 0);
  private boolean late;
  private final ArrivingMessage arriving =
      new ArrivingMessage(() -> room.claim("ann"), Duration.ofMinutes(1), () -> late = true);
  private final EmbeddedChannel socket =
      new EmbeddedChannel(arriving, new WebSocket13FrameDecoder(true, false, 1 << 20));

  @Test
  void smallMessagesAndPongsNeverAddUp() {
    send(TEXT | LAST, 1_000);
    send(PONG, 1_000);

    assertThat(roomIsFree()).isTrue();
  }

  @Test
  void aMessageInManyFramesKeepsItsRoomUntilItsLast() {
    beginLargeMessage();
    send(PONG, 1);
    assertThat(roomIsFree()).isFalse();

    send(LAST, 1);
    passAMinute();
    assertThat(roomIsFree()).isTrue();
    assertThat(late).isFalse();
  }

  @Test
  void anUnfinishedMessageIsLateAfterAMinuteAndClosingFreesItsRoom() {
    beginLargeMessage();
    passAMinute();
    assertThat(late).isTrue();

    socket.finishAndReleaseAll();
    assertThat(roomIsFree()).isTrue();
  }

  @Test
  void withoutRoomTheSocketIsNotReadAndItsTimeDoesNotRun() {
    assertThat(room.claim("bob").tryTake(1)).isTrue();

    beginLargeMessage();
    passAMinute();

    assertThat(socket.config().isAutoRead()).isFalse();
    assertThat(late).isFalse();
  }

  private void beginLargeMessage() {
    send(TEXT, 1);
    send(MORE, 1_000);
  }

  /** Sends masked frames of 100 bytes each. */
  private void send(int kind, int count) {
    for (int i = 0; i < count; i++) {
      socket.writeInbound(Unpooled.buffer().writeByte(kind).writeByte(0x80 | 100).writeZero(104));
      WebSocketFrame frame = socket.readInbound();
      arriving.decoded(frame);
      frame.release();
    }
  }

  private void passAMinute() {
    socket.advanceTimeBy(61, TimeUnit.SECONDS);
    socket.runPendingTasks();
  }

  private boolean roomIsFree() {
    try (Capacity.Claim claim = room.claim("bob")) {
      return claim.tryTake(1);
    }
  }
}
