package dev.pleat.api;

import static dev.pleat.testing.TestEngine.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.api.auth.User;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** A feed that cannot go on ends, and says why. */
class FeedTest {
  private final TestEngine thread = new TestAgent().on(new Script());

  @Test
  void aReaderThatStallsIsCutOffThoughItsThreadIsIdle() {
    thread.say("Hello.");

    assertThat(endingOfAFeedWhoseWritesGive(Uni.createFrom().nothing())).isEqualTo("too_slow");
  }

  @Test
  void anEntryThatCannotBeReadIsAnError() {
    thread.say("Hello.");
    ThreadStore store = thread.engine().log().store();
    var lease = await(store.acquire(thread.thread().id(), Duration.ofMinutes(1))).orElseThrow();
    await(
        store.append(
            lease,
            new ThreadStore.Write(
                thread.state().position(), List.of("{damaged"), Map.of(), Set.of(), null)));

    assertThat(endingOfAFeedWhoseWritesGive(Uni.createFrom().voidItem())).isEqualTo("unreadable");
  }

  private String endingOfAFeedWhoseWritesGive(Uni<Void> written) {
    CompletableFuture<String> ending = new CompletableFuture<>();
    Feed.Client client =
        new Feed.Client() {
          @Override
          public Uni<Void> send(List<ObjectNode> frames) {
            return written;
          }

          @Override
          public void end(String code, String message) {
            ending.complete(code);
          }
        };
    String id = thread.thread().id();
    new Feed(thread.engine(), id, User.LOCAL, new Playback(id, 0), client, Duration.ofSeconds(1))
        .start();
    return ending.orTimeout(20, TimeUnit.SECONDS).join();
  }
}
