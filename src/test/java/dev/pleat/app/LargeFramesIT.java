package dev.pleat.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.testing.PleatServer;
import dev.pleat.testing.ThreadClient;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Frames are written by hand, since Java's own client would cut them into pieces. */
class LargeFramesIT {
  @TempDir static Path data;
  private static PleatServer server;

  @BeforeAll
  static void start() {
    server = PleatServer.start(data, Map.of("JAVA_OPTS", "-Xmx192m"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void oneFrameThatIsTooLargeIsRefusedAsSuch() throws IOException {
    try (RawSocket socket = new RawSocket()) {
      socket.beginFrame(5 << 20);

      assertThat(socket.in.findWithinHorizon("too_large.*4 MiB", 0)).isNotNull();
    }
  }

  @Test
  void unfinishedFramesThatWouldFillMemoryTakeTurnsAndAllAreAnswered() throws Exception {
    byte[] allButOne = " ".repeat(4_000_000).getBytes(StandardCharsets.US_ASCII);
    var begun = new CountDownLatch(80);
    var mayFinish = new CountDownLatch(1);
    ExecutorService senders = Executors.newCachedThreadPool();
    List<Future<String>> answers = new ArrayList<>();
    for (int i = 0; i < 80; i++) {
      answers.add(
          senders.submit(
              () -> {
                try (RawSocket socket = new RawSocket()) {
                  socket.beginFrame(allButOne.length + 1);
                  begun.countDown();
                  socket.out.write(allButOne);
                  mayFinish.await();
                  socket.out.write(' ');
                  return socket.in.findWithinHorizon("\"type\":\"error\"", 0);
                }
              }));
    }
    senders.shutdown();
    begun.await();

    try (ThreadClient chat = ThreadClient.open(server, "compass", "bystander")) {
      assertThat(chat.say("Hello").last().path("type").asText()).isEqualTo("RUN_FINISHED");
    } finally {
      mayFinish.countDown();
    }
    for (Future<String> answer : answers) {
      assertThat(answer.get()).isNotNull();
    }
  }

  private static final class RawSocket implements AutoCloseable {
    private final Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort());
    final DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    final Scanner in = new Scanner(socket.getInputStream(), StandardCharsets.ISO_8859_1);

    RawSocket() throws IOException {
      socket.setSoTimeout(60_000);
      out.writeBytes(
          "GET /v1/threads/large/ws?agent=compass&synced=true HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
      assertThat(in.findWithinHorizon("synced", 0)).isNotNull();
    }

    /** A whole text frame with a 64-bit length, masked with zeros. */
    void beginFrame(long length) throws IOException {
      out.writeShort(0x81ff);
      out.writeLong(length);
      out.writeInt(0);
    }

    @Override
    public void close() throws IOException {
      socket.close();
    }
  }
}
