package dev.pleat.store;

import static dev.pleat.testing.Stores.done;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadStore;
import dev.pleat.thread.ThreadStore.Letter;
import dev.pleat.thread.ThreadStore.Posted;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The inbox, leases, and work that is due. */
abstract class WorkContract extends ThreadStoreContract {
  WorkContract(ThreadStore store, ThreadStore other) {
    super(store, other);
  }

  @Test
  void lettersWaitInOrderExactlyAsPosted() {
    List<Letter> letters =
        List.of(new Letter("z", AWKWARD), new Letter(AWKWARD, ""), new Letter("", "last"));
    letters.forEach(letter -> done(store.post(id, letter, 3)));

    assertThat(done(other.inbox(id))).isEqualTo(letters);
    assertThat(done(other.inboxIds(id)))
        .isEqualTo(letters.stream().map(ThreadStore.Letter::id).toList());
    assertThat(done(other.letter(id, letters.get(0).id()))).contains(letters.get(0).body());
    assertThat(done(other.letter(id, "never posted"))).isEmpty();
  }

  @Test
  void anIdIsARepeatEvenWhenTheInboxIsFullOrItWasConsumed() {
    assertThat(Stream.of("a", "b", "c", "d", "a").map(this::post))
        .containsExactly(Posted.STORED, Posted.STORED, Posted.STORED, Posted.FULL, Posted.REPEAT);

    done(store.append(lease(), consuming("b", "d")));

    assertThat(post("b")).isEqualTo(Posted.REPEAT);
    assertThat(post("d")).isEqualTo(Posted.STORED);
    assertThat(done(store.inbox(id))).extracting(Letter::id).containsExactly("a", "c", "d");
  }

  @Test
  void racingPostsStoreEachIdOnceAndNeverOverfillTheInbox() {
    List<Posted> outcomes = race(60, (on, i) -> on.post(id, new Letter("m" + i / 3, ""), 8));

    assertThat(outcomes).filteredOn(Posted.STORED::equals).hasSize(8);
    assertThat(done(store.inbox(id))).hasSize(8).doesNotHaveDuplicates();
  }

  @Test
  void workIsDueFromAPostUntilARelease() {
    assertThat(unattended()).isFalse();
    post("m1");
    assertThat(unattended()).isTrue();
    assertThat(done(other.unattended(Integer.MAX_VALUE, Set.of(id)))).doesNotContain(id);
    Lease lease = lease();
    assertThat(unattended()).isFalse();

    assertThat(done(store.release(lease, Set.of("m1")))).isTrue();
    assertThat(unattended()).isFalse();
    assertThat(done(store.renew(lease, LONG))).isFalse();
    post("m2");
    assertThat(unattended()).isTrue();
  }

  @Test
  void aReleaseIsRefusedWhileALetterIsUnseen() {
    Lease lease = lease();
    post("m1");

    assertThat(done(store.release(lease, Set.of("m0")))).isFalse();
    assertThat(done(store.renew(lease, LONG))).isTrue();
  }

  @Test
  void ofManyWhoWantTheLeaseOneGetsIt() {
    assertThat(race(30, (on, i) -> on.acquire(id, LONG)))
        .filteredOn(Optional::isPresent)
        .hasSize(1);
  }

  @Test
  void anAbandonedThreadCanBeTakenOverAtOnce() {
    done(store.abandon(lease()));

    assertThat(unattended()).isTrue();
    assertThat(done(other.acquire(id, LONG))).isPresent();
  }

  @Test
  void aLapsedLeaseCanNeitherBeRenewedNorClearTheWork() {
    Lease lapsed = lapsed(lease());

    assertThat(done(store.renew(lapsed, LONG))).isFalse();
    assertThat(done(store.release(lapsed, Set.of()))).isTrue();
    assertThat(unattended()).isTrue();
  }

  @Test
  void aFormerHolderCannotDisturbTheNext() {
    Lease former = lapsed(lease());
    Lease next = lease();
    post("m1");

    done(store.abandon(former));
    assertThat(done(store.release(former, Set.of()))).isTrue();
    assertThat(done(store.renew(former, LONG))).isFalse();
    assertThat(done(store.renew(next, LONG))).isTrue();
  }

  @Test
  void theSearchForWorkStopsAtItsLimit() {
    race(
        5, (on, i) -> on.create(info(id + i)).chain(() -> on.post(id + i, new Letter("m", ""), 1)));

    assertThat(done(store.unattended(3, Set.of()))).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void aPostThatRacesAReleaseAndASearchIsNeverLeftUnnoticed() {
    for (int round = 0; round < 40; round++) {
      Lease lease = lease();
      Uni<Boolean> release = store.release(lease, Set.of());
      Uni<Posted> post = other.post(id, new Letter("m" + round, ""), 3);
      var raced =
          Uni.combine().all().unis(release, post, store.unattended(1000, Set.of())).asTuple();

      boolean released = done(raced).getItem1();

      assertThat(unattended()).isEqualTo(released);
      Lease holder = released ? lease() : lease;
      done(store.append(holder, consuming("m" + round)));
      assertThat(done(store.release(holder, Set.of()))).isTrue();
    }
  }
}
