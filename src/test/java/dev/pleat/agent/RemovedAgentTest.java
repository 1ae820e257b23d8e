package dev.pleat.agent;

import static dev.pleat.testing.TestEngine.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.agent.lease.LeaseScheduler;
import dev.pleat.agent.live.Broadcast;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class RemovedAgentTest {
  @Test
  void theSweepLooksAtItsThreadOnceAndLeavesItForAReplicaThatHasTheAgent() {
    ThreadLog log = new ThreadLog(Stores.embedded());
    await(
        log.store()
            .create(new ThreadInfo("orphan", "removed", Engine.LOCAL_USER, "", Instant.EPOCH)));
    await(log.post("orphan", new Input.Say("1", "Hello.", false), 10));
    AtomicInteger looks = new AtomicInteger();
    var scheduler =
        new LeaseScheduler(
            log,
            new Broadcast(),
            TestEngine.LIMITS,
            Oversight.NONE,
            agent -> {
              looks.incrementAndGet();
              return Optional.empty();
            });

    for (int sweep = 0; sweep < 3; sweep++) {
      await(scheduler.sweep());
      Awaitility.await().until(() -> scheduler.active() == 0);
    }

    assertThat(looks).hasValue(1);
    assertThat(await(log.store().unattended(10, Set.of()))).containsExactly("orphan");
  }
}
