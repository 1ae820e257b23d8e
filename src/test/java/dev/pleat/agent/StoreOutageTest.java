package dev.pleat.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.async.Unavailable;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.thread.Lease;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store goes away while a tool runs, for longer than the lease. */
class StoreOutageTest {
  private final ThreadStore store = Stores.embedded();
  private final Script model = new Script().then(Script.call("charge", "{}"));
  private final AtomicInteger refusals = new AtomicInteger();
  private final AtomicInteger charges = new AtomicInteger();
  private volatile Lease lease;

  /** The next calls fail. The first of them may take effect all the same. */
  private ThreadStore flaky(boolean firstIsMade) {
    return (ThreadStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {ThreadStore.class},
            (proxy, method, arguments) -> {
              Object real = method.invoke(store, arguments);
              if (method.getName().equals("append")) {
                lease = (Lease) arguments[0];
              }
              int left =
                  real instanceof Uni<?> && List.of("append", "renew").contains(method.getName())
                      ? refusals.getAndDecrement()
                      : 0;
              Uni<?> away = Uni.createFrom().failure(new Unavailable("Away.", null));
              if (left <= 0) {
                return real;
              }
              return (left == 3 && firstIsMade ? (Uni<?>) real : Uni.createFrom().voidItem())
                  .chain(() -> store.abandon(lease))
                  .chain(() -> away);
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theToolsAnswerIsKeptOnce(boolean firstIsMade) {
    Agent agent =
        new TestAgent()
            .tool(
                "charge",
                Traits.WRITES,
                call -> {
                  refusals.set(3);
                  return Outcome.text("Charge " + charges.incrementAndGet() + ".");
                })
            .build();
    TestEngine thread = new TestEngine(flaky(firstIsMade), agent, model);
    thread.say("Go.");

    assertThat(model.lastSeen()).isEqualTo("Charge 1.");
    assertThat(thread.events(Event.ToolFinished.class)).hasSize(1);
    assertThat(thread.events(Event.Recovered.class)).isEmpty();
    assertThat(thread.ending().ending()).isEqualTo(Event.Ending.ANSWERED);
  }
}
