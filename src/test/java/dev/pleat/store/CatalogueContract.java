package dev.pleat.store;

import static dev.pleat.testing.Stores.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pleat.thread.Fenced;
import dev.pleat.thread.Lease;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.thread.ThreadStore.Hint;
import dev.pleat.thread.ThreadStore.Letter;
import dev.pleat.thread.ThreadStore.Posted;
import dev.pleat.thread.ThreadStore.Write;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Making, listing and deleting threads. */
abstract class CatalogueContract extends ThreadStoreContract {
  CatalogueContract(ThreadStore store, ThreadStore other) {
    super(store, other);
  }

  @Test
  void theFirstToCreateAThreadOwnsIt() {
    ThreadInfo rival = new ThreadInfo(id, "another", "rival-" + id, "", Instant.EPOCH);

    assertThat(done(other.create(rival))).isEqualTo(info(id));
    assertThat(done(other.find(id))).contains(info(id));
    assertThat(done(other.list(rival.owner(), 0, 10))).isEqualTo(new Page<>(List.of(), 0));
  }

  @Test
  void racingCreatorsAllGetTheSameThread() {
    List<ThreadInfo> made =
        race(20, (on, i) -> on.create(new ThreadInfo(id + "2", "a", id + i, "", Instant.EPOCH)));

    assertThat(Set.copyOf(made)).hasSize(1);
  }

  @Test
  void nothingHappensUntilACallIsSubscribedTo() {
    Uni<Void> deletion = store.delete(id);
    assertThat(done(store.find(id))).isPresent();

    done(deletion);
    assertThat(done(store.find(id))).isEmpty();
  }

  @Test
  void threadsAreListedByTheirLatestPostInPages() {
    String second = create(id + ".2");
    String third = create(id + ":3");
    post("m1");
    done(store.post(second, new Letter("m1", ""), 3));
    post("m1");

    assertThat(done(other.list(owner, 0, 2)))
        .isEqualTo(new Page<>(List.of(info(second), info(id)), 3));
    assertThat(done(other.list(owner, 2, Integer.MAX_VALUE)).items()).containsExactly(info(third));
    assertThat(done(other.list(owner, 3, 2))).isEqualTo(new Page<>(List.of(), 3));
    assertThat(done(other.list(owner, 0, 0))).isEqualTo(new Page<>(List.of(), 3));
  }

  @Test
  void aThreadThatDoesNotExistIsEmptyAndTakesNothing() {
    String none = "no-" + id;

    done(store.delete(none));
    assertThat(done(store.post(none, new Letter("m1", ""), 3))).isEqualTo(Posted.NO_THREAD);
    assertThat(done(store.acquire(none, LONG))).isEmpty();
    assertThat(done(store.find(none))).isEmpty();
    assertThat(done(store.inbox(none))).isEmpty();
    assertThat(done(store.read(none, 0, 10))).isEmpty();
    assertThat(done(store.snapshot(none))).isEmpty();
    assertThat(done(store.result(none, "r1"))).isEmpty();
    assertThat(done(store.buffered(none, 0))).isEmpty();
  }

  @Test
  void aDeletedThreadLeavesNothingToItsSuccessorAndFencesItsWriter() {
    post("m1");
    Lease lease = lease();
    done(store.append(lease, new Write(0, List.of("a"), Map.of("r1", "x"), Set.of(), "state")));
    done(store.buffer(lease, 1, "text"));

    done(other.delete(id));
    assertThat(done(store.list(owner, 0, 10)).total()).isZero();
    create(id);

    assertThat(unattended()).isFalse();
    assertThat(log()).isEmpty();
    assertThat(done(store.inbox(id))).isEmpty();
    assertThat(done(store.snapshot(id))).isEmpty();
    assertThat(done(store.result(id, "r1"))).isEmpty();
    assertThat(done(store.buffered(id, 0)) + done(store.buffered(id, 1))).isEmpty();
    assertThat(post("m1")).isEqualTo(Posted.STORED);
    assertThat(lease()).isNotEqualTo(lease);
    assertThatThrownBy(() -> done(store.append(lease, entries(0, "late"))))
        .isInstanceOf(Fenced.class);
  }

  @Test
  void expiryTakesOnlyOldThreadsWithNoWorkDueAndSaysSo() {
    String idle = create(id + "-idle");
    post("m1");
    List<Hint> heard = new CopyOnWriteArrayList<>();
    Cancellable listening = store.hints().subscribe().with(heard::add);

    assertThat(done(store.expire(Duration.ofHours(1), 1000))).isZero();
    assertThat(done(store.expire(Duration.ZERO, Integer.MAX_VALUE))).isPositive();
    assertThat(done(store.list(owner, 0, 10))).isEqualTo(new Page<>(List.of(info(id)), 1));
    await()
        .atMost(LONG)
        .until(
            () -> {
              create(idle);
              done(store.expire(Duration.ZERO, Integer.MAX_VALUE));
              return heard.contains(new Hint(Hint.Kind.DELETED, idle));
            });
    listening.cancel();
  }

  @Test
  void aBookmarkKeepsItsLatestValuesUntilItRunsOut() {
    IntStream.range(0, 10).forEach(n -> done(store.bookmarks().add(id, "v" + n, LONG)));
    done(store.bookmarks().add(id + "-brief", "v", Duration.ofMillis(1)));

    assertThat(done(other.bookmarks().find(id)))
        .containsExactly("v9", "v8", "v7", "v6", "v5", "v4", "v3", "v2");
    org.awaitility.Awaitility.await()
        .until(() -> done(other.bookmarks().find(id + "-brief")).isEmpty());
  }

  @Test
  void aThreadIsGivenAsExpiredFromItsLatestTimeUntilItIsForgotten() {
    done(store.bookmarks().expireAfter(id, Duration.ZERO));
    assertThat(done(other.bookmarks().expired(1_000))).contains(id);
    done(store.bookmarks().expireAfter(id, LONG));
    assertThat(done(other.bookmarks().expired(1_000))).doesNotContain(id);
    done(store.bookmarks().expireAfter(id, Duration.ZERO));
    done(other.bookmarks().forget(id));
    assertThat(done(store.bookmarks().expired(1_000))).doesNotContain(id);
  }
}
