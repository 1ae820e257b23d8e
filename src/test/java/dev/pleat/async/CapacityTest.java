package dev.pleat.async;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityTest {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private final Capacity capacity = new Capacity(100, 5);

  @Test
  void usersTakeTurnsAndSmallWorkNeverWaits() {
    Capacity.Claim first = capacity.claim("ana");
    first.take(1_000).await().atMost(PATIENCE);
    List<String> order = new CopyOnWriteArrayList<>();
    List<CompletableFuture<Void>> all =
        Stream.of("ana", "ana", "ana", "bo", "cy", "bo")
            .map(
                user -> {
                  Capacity.Claim claim = capacity.claim(user);
                  return claim
                      .take(60)
                      .invoke(() -> order.add(user))
                      .eventually(claim::close)
                      .subscribeAsCompletionStage();
                })
            .toList();
    capacity.claim("ana").take(5).await().atMost(PATIENCE);
    assertThat(capacity.claim("dee").tryTake(6)).isFalse();
    assertThat(order).isEmpty();

    first.close();
    all.forEach(CompletableFuture::join);
    assertThat(order).containsExactly("ana", "bo", "cy", "ana", "bo", "ana");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void neverMoreThanTheTotalIsHeldAndNoneIsLost(int seed) {
    Random random = new Random(seed);
    AtomicLong held = new AtomicLong();
    AtomicLong most = new AtomicLong();
    List<CompletableFuture<?>> all = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      Capacity.Claim claim = capacity.claim("user" + random.nextInt(5));
      int amount = 6 + random.nextInt(90);
      if (random.nextInt(5) == 0) {
        all.add(claim.take(amount).subscribeAsCompletionStage());
        claim.close();
      } else {
        all.add(
            claim
                .take(amount)
                .invoke(() -> most.accumulateAndGet(held.addAndGet(amount), Math::max))
                .onItem()
                .delayIt()
                .by(Duration.ofMillis(1))
                .invoke(() -> held.addAndGet(-amount))
                .eventually(claim::close)
                .subscribeAsCompletionStage());
      }
    }
    all.forEach(CompletableFuture::join);

    assertThat(most.get()).isBetween(50L, 100L);
    assertThat(capacity.claim("ana").tryTake(100)).isTrue();
  }

  @Test
  void aTimeLimitDoesNotRunWhileItsWorkWaits() {
    Capacity.Claim other = capacity.claim("bo");
    other.take(100).await().atMost(PATIENCE);
    Capacity.Claim claim = capacity.claim("ana");
    CompletableFuture<Void> turn = claim.take(10).subscribeAsCompletionStage();
    CompletableFuture<Void> limit = claim.after(Duration.ofMillis(1)).subscribeAsCompletionStage();
    other.after(Duration.ofMillis(100)).await().atMost(PATIENCE);
    assertThat(limit).isNotDone();

    other.close();
    assertThat(turn.thenCompose(granted -> limit)).succeedsWithin(PATIENCE);
  }
}
