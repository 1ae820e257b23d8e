package dev.pleat.store;

import static dev.pleat.testing.Stores.done;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.thread.Branching;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadStore;
import dev.pleat.thread.ThreadStore.Write;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Branches share text with their relatives, and outlive them. */
abstract class BranchContract extends ThreadStoreContract {
  /** What each living thread must read. The result {@code rN} has the text of entry N. */
  private final Map<String, List<String>> expected = new LinkedHashMap<>();

  BranchContract(ThreadStore store, ThreadStore other) {
    super(store, other);
  }

  private Uni<Branching.Outcome> fork(ThreadStore on, String source, int position, String branch) {
    Set<String> handles =
        IntStream.rangeClosed(1, position)
            .filter(BranchContract::hasResult)
            .mapToObj(n -> "r" + n)
            .collect(Collectors.toSet());
    Write start =
        new Write(position, List.of("start of " + branch), Map.of(), Set.of("shared"), null);
    return on.branching()
        .orElseThrow()
        .fork(info(source), new Branching.Fork(info(branch), start, handles, 1, null));
  }

  private static boolean hasResult(int position) {
    return position % 50 == 0;
  }

  private void grow(String thread, int count) {
    List<String> log = expected.get(thread);
    List<String> added =
        IntStream.rangeClosed(1, count).mapToObj(n -> thread + " " + (log.size() + n)).toList();
    Map<String, String> results = new HashMap<>();
    IntStream.rangeClosed(1, count)
        .filter(n -> hasResult(log.size() + n))
        .forEach(n -> results.put("r" + (log.size() + n), added.get(n - 1)));
    Lease lease = done(store.acquire(thread, LONG)).orElseThrow();
    done(store.append(lease, new Write(log.size(), added, results, Set.of(), null)));
    done(store.release(lease, Set.of()));
    log.addAll(added);
  }

  private void check(String thread, Random random) {
    List<String> log = expected.get(thread);
    int after = random.nextInt(log.size());
    int limit = 1 + random.nextInt(300);
    assertThat(done(other.read(thread, 0, Integer.MAX_VALUE))).isEqualTo(log);
    assertThat(done(other.read(thread, after, limit)))
        .isEqualTo(log.subList(after, Math.min(log.size(), after + limit)));
    int position = 50 * (1 + random.nextInt(log.size() / 50 + 2));
    Optional<String> text =
        Optional.of(position)
            .filter(n -> n <= log.size())
            .map(n -> log.get(n - 1))
            .filter(entry -> !entry.startsWith("start"));
    assertThat(done(other.result(thread, "r" + position))).isEqualTo(text);
  }

  @Test
  void everyThreadReadsItsOwnLogWhateverIsForkedAndDeleted() {
    Random random = new Random(7);
    expected.put(id, new ArrayList<>());
    grow(id, 450);
    for (int step = 0; step < 24; step++) {
      String chosen = List.copyOf(expected.keySet()).get(random.nextInt(expected.size()));
      if (expected.size() > 3 && random.nextBoolean()) {
        done(store.delete(chosen));
        expected.remove(chosen);
        assertThat(done(other.read(chosen, 0, 10))).isEmpty();
      } else {
        String branch = id + "." + step;
        int position = step == 9 ? 0 : random.nextInt(expected.get(chosen).size() + 1);
        assertThat(done(fork(store, chosen, position, branch))).isEqualTo(Branching.Outcome.MADE);
        expected.put(branch, new ArrayList<>(expected.get(chosen).subList(0, position)));
        expected.get(branch).add("start of " + branch);
        grow(branch, 1 + random.nextInt(250));
      }
      expected.keySet().forEach(thread -> check(thread, random));
    }
  }

  @Test
  void branchesMadeAtOnceAllJoinTheFamily() {
    expected.put(id, new ArrayList<>());
    grow(id, 3);

    assertThat(race(8, (on, n) -> fork(on, id, 2, id + "." + n)))
        .containsOnly(Branching.Outcome.MADE);
    assertThat(done(other.branching().orElseThrow().familyOf(id)).members()).hasSize(9);
    assertThat(done(other.post(id + ".0", new ThreadStore.Letter("shared", "again"), 3)))
        .isEqualTo(ThreadStore.Posted.REPEAT);
  }

  @Test
  void aForkNeedsAFreeIdAndALivingSource() {
    assertThat(done(fork(store, id, 0, create(id + ".taken"))))
        .isEqualTo(Branching.Outcome.ID_TAKEN);
    done(store.delete(id));
    assertThat(done(fork(store, id, 0, id + ".new"))).isEqualTo(Branching.Outcome.NO_SOURCE);
    assertThat(done(other.find(id + ".new"))).isEmpty();
  }
}
