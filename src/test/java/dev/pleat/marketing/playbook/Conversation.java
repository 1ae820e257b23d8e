package dev.pleat.marketing.playbook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.async.Worker;
import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.connector.agentfile.AgentReader;
import dev.pleat.connector.agentfile.Connections;
import dev.pleat.context.Tokens;
import dev.pleat.knowledge.Documents;
import dev.pleat.knowledge.Facts;
import dev.pleat.knowledge.KnowledgeTools;
import dev.pleat.marketing.audience.SegmentTools;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.opportunity.OpportunityTools;
import dev.pleat.marketing.shop.ShopBriefing;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Event;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Toolbox;
import dev.pleat.tool.UserTokens;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One thread of a bundled agent, on the real engine with the playbook model. */
final class Conversation implements AutoCloseable {
  final TestEngine engine;

  private final Vertx vertx = Vertx.vertx();
  private final Connections connections = new Connections(vertx, Map.of(), UserTokens.NONE);

  Conversation(TestLaunchpad shop, String agent) {
    TestShop data = shop.data;
    var segments = new SegmentTools(data.shop, data.segments, data.profiles, data.predictions);
    var opportunities = new OpportunityTools(data.scanner, data.opportunities);
    Resources resources =
        id -> Worker.run(() -> segments.resource(id).or(() -> opportunities.resource(id)));
    var shopTools =
        new Toolbox(
            data.tools(), Map.of("shop", new ShopBriefing(data.shop)), Optional.of(resources));
    Database database = data.shop.database();
    var knowledge =
        new KnowledgeTools(
            new Facts(database, shop.clock, Tokens::count), new Documents(database, shop.clock));
    var reader =
        new AgentReader(List.of(shopTools, shop.pad.toolbox(), knowledge.toolbox()), connections);
    Agent definition = reader.read(AgentFile.bundled("agents/" + agent + ".yaml"));
    this.engine = new TestEngine(Stores.embedded(), definition, new PlaybookModel());
  }

  /** Sends a message, and gives the last thing that the agent said. */
  String say(String text) {
    engine.say(text);
    return engine.answer();
  }

  String approve() {
    card();
    engine.approve();
    return engine.answer();
  }

  /** The details of the one open request for approval. */
  JsonNode card() {
    assertThat(engine.questions()).as(engine::answer).hasSize(1);
    return engine.questions().get(0).details();
  }

  /** Every call so far, without the handoffs. */
  List<String> calls() {
    return engine.events(Event.Replied.class).stream()
        .flatMap(reply -> reply.calls().stream())
        .filter(call -> !call.tool().equals("phase_handoff"))
        .map(call -> call.tool() + " " + call.arguments())
        .toList();
  }

  List<String> failures() {
    return engine.events(Event.ToolFinished.class).stream()
        .filter(finished -> finished.result().failed())
        .map(finished -> finished.tool() + ": " + finished.result().view().text())
        .toList();
  }

  @Override
  public void close() {
    engine.close();
    connections.close();
    vertx.close();
  }
}
