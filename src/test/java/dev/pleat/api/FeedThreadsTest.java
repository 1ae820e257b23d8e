package dev.pleat.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.api.auth.User;
import dev.pleat.testing.RedisServer;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Redis answers on an event loop, and a socket's writes end on one. Entries are never turned into
 * frames there.
 */
class FeedThreadsTest {
  @Test
  void framesAreMadeOnWorkers() {
    Vertx vertx = Vertx.vertx();
    try (RedisServer redis = RedisServer.start()) {
      Script model =
          new Script().otherwiseStream(prompt -> Multi.createFrom().item(Script.text("Done.")));
      TestEngine thread = new TestEngine(Stores.redis(redis), new TestAgent().build(), model);
      thread.say("Before the feed.");
      List<Boolean> onEventLoop = new CopyOnWriteArrayList<>();
      AtomicInteger runs = new AtomicInteger();
      Feed.Client client =
          new Feed.Client() {
            @Override
            public Uni<Void> send(List<ObjectNode> frames) {
              onEventLoop.add(io.vertx.core.Context.isOnEventLoopThread());
              runs.addAndGet(
                  new dev.pleat.testing.Frames(List.copyOf(frames)).ofType("RUN_FINISHED").size());
              return Uni.createFrom()
                  .emitter(written -> vertx.setTimer(20, late -> written.complete(null)));
            }

            @Override
            public void end(String code, String message) {
              throw new AssertionError(message);
            }
          };
      new Feed(
              thread.engine(),
              thread.thread().id(),
              User.LOCAL,
              new Playback(thread.thread().id(), 0),
              client)
          .start();
      thread.say("While it follows.");
      thread.say("Once more.");

      await().until(() -> runs.get() == 3);
      assertThat(onEventLoop).containsOnly(false);
    } finally {
      vertx.close();
    }
  }
}
