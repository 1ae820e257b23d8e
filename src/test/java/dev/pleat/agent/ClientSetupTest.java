package dev.pleat.agent;

import static dev.pleat.testing.Script.call;
import static dev.pleat.testing.TestEngine.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.agent.loop.NamedModel;
import dev.pleat.agent.loop.Oversight;
import dev.pleat.agent.loop.PricedModel;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Overrides;
import dev.pleat.model.Prices;
import dev.pleat.model.ToolSpec;
import dev.pleat.testing.Prompts;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestAgent;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.ClientSetup;
import dev.pleat.thread.FromClient;
import dev.pleat.thread.Input;
import dev.pleat.thread.Sender;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What the engine does with a client's own instructions, tools and model. */
class ClientSetupTest {
  private final Script model = new Script();

  private static Input.Say saying(ClientSetup setup) {
    return new Input.Say("1", "Go.", false).with(new FromClient(setup, List.of()));
  }

  @Test
  void aHandoffWaitsForTheResultOfTheClientsCall() {
    TestEngine thread = new TestAgent().phase("one", List.of()).phase("two", List.of()).on(model);
    model.then(Script.handoff("two"), call("pick", "{}"));

    thread.send(saying(ClientSetup.of("", List.of(new ToolSpec("pick", "", Json.object())))));
    assertThat(thread.state().root().phase()).isEqualTo("one");
    thread.send(
        new Input.Results(
            "2", new FromClient(null, List.of(new Message.ToolResult("r2", "", "Red", false)))));

    assertThat(thread.state().root().phase()).isEqualTo("two");
    assertThat(thread.stored("r2")).isEqualTo("Red");
    assertThat(Prompts.tools(model.last())).contains("pick");
  }

  @Test
  void instructionsThatPassTheAgentsBudgetAreRefusedAndNotCut() {
    TestEngine thread = new TestAgent().on(model);

    assertThatThrownBy(
            () -> thread.post(saying(ClientSetup.of(Samples.words(1, 20_000), List.of()))))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("budget.system");
  }

  @Test
  void aLimitOnCostRefusesAModelWithNoPrices() {
    Oversight limited =
        new Oversight() {
          @Override
          public boolean limitsCost() {
            return true;
          }
        };
    NamedModel unpriced =
        new NamedModel(
            new PricedModel(model, Prices.UNKNOWN), new PricedModel(model, Prices.UNKNOWN));
    Engine engine =
        new Engine(
            Stores.embedded(),
            new Agents(List.of()),
            name -> Optional.of(unpriced),
            TestEngine.LIMITS,
            limited);
    ClientSetup setup = new ClientSetup("", List.of(), null, null, Overrides.NONE.withModel("any"));
    Input history = new Input.History(0, setup, List.of(new Message.User("Go.")), Sender.UNKNOWN);

    assertThatThrownBy(
            () ->
                await(
                    engine.send(
                        new ThreadInfo("t", Agent.RELAY, "ann", "", Instant.EPOCH), history)))
        .hasMessageContaining("no prices");
  }
}
