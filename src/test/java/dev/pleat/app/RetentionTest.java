package dev.pleat.app;

import static dev.pleat.testing.Stores.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionTest {
  @Test
  void oneSweepClearsABacklogOfManyBatches() {
    ThreadStore store = Stores.embedded();
    for (int i = 0; i < 120; i++) {
      done(store.create(new ThreadInfo("t" + i, "agent", "ann", "", Instant.EPOCH)));
    }

    assertThat(done(Retention.sweep(store, Retention.age("90d")))).isZero();
    assertThat(done(Retention.sweep(store, Duration.ZERO))).isEqualTo(120);
  }

  @Test
  void anAgeIsReadInItsUnit() {
    assertThat(Stream.of("90d", "12h", "5m").map(Retention::age))
        .containsExactly(Duration.ofDays(90), Duration.ofHours(12), Duration.ofMinutes(5));
  }

  @ParameterizedTest
  @ValueSource(strings = {"30", "0d", "-1d", "for ever"})
  void anAgeThatCouldDeleteMoreThanWasMeantIsRefused(String setting) {
    assertThatThrownBy(() -> Retention.age(setting)).hasMessageContaining("such as 90d");
  }

  @Test
  void aSweepDeletesTheThreadsThatTheGatewayLetExpire() {
    TestEngine thread = new TestAgent().on(new Script());
    ThreadStore store = thread.engine().log().store();
    done(store.create(new ThreadInfo("fresh", "agent", "ann", "", Instant.EPOCH)));
    done(store.bookmarks().expireAfter("fresh", Duration.ofDays(1)));
    thread.say("Hello");
    done(store.bookmarks().expireAfter(thread.thread().id(), Duration.ZERO));

    assertThat(done(Retention.sweepExpired(thread.engine()))).isEqualTo(1);
    assertThat(done(store.find(thread.thread().id()))).isEmpty();
    assertThat(done(store.find("fresh"))).isPresent();
  }
}
