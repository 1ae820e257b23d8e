package dev.pleat.marketing.campaign;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.context.Tokens;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.sending.Outbox;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Transport;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.testing.TestClock;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Tool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** A shop with campaigns on a test clock, driven through the agent's own tools. */
public final class TestLaunchpad {
  public static final String PUBLIC_URL = "https://pleat.example";
  public static final String EMAIL_ONLY = "{'steps':[{'type':'message','templates':['tpl-1']}]}";

  private static final Duration PATIENCE = Duration.ofMinutes(2);

  public final TestClock clock;
  public final TestShop data;
  public final Providers providers;
  public final Launchpad pad;

  public TestLaunchpad(Database database, TestClock clock, Map<Channel, Transport> transports) {
    this(
        Shop.open(database, clock, Shop.Settings.DEFAULT),
        new Providers(transports, true, Optional.of(PUBLIC_URL), Duration.ofMinutes(1), Map.of()));
    pad.brands().replace("{\"name\":\"Fern & Fig\",\"postalAddress\":\"1 Mill Lane, Leeds\"}");
  }

  public TestLaunchpad(Shop shop, Providers providers) {
    this.clock = (TestClock) shop.clock();
    this.data = new TestShop(shop);
    this.providers = providers;
    this.pad = Launchpad.open(shop, data.segments, data.profiles, providers, Tokens::count);
  }

  public static TestClock noon() {
    return new TestClock("2026-03-10T12:00:00Z");
  }

  /** Customers 1 to n, all reachable by email and SMS; everyone as seg-1; an email as tpl-1. */
  public TestLaunchpad withPeople(int count) {
    data.load(
        Kind.CUSTOMERS,
        "Customer ID,First Name,Email,Accepts Email Marketing,Phone,Accepts SMS Marketing\n"
            + IntStream.rangeClosed(1, count)
                .mapToObj(
                    n -> "%1$d,Name%1$d,c%1$d@example.com,yes,+4477009%1$05d,yes\n".formatted(n))
                .collect(joining()));
    buy("old", "1", "2026-01-05 10:00", "10", "2026-03-09");
    data.segments.create("Everyone", Condition.EVERYONE, "everyone");
    template(Channel.EMAIL, "Hello {{ customer.first_name }}", "<p>First</p>");
    return this;
  }

  public String template(Channel channel, String subject, String body) {
    return pad.templates().create("A template", channel, subject, body, null).id();
  }

  /** Imports one order, from an export that is complete through a day. */
  public void buy(String order, String customer, String at, String amount, String completeTo) {
    data.load(
        Kind.ORDERS,
        "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID\n%s,10001,Mug,1,%s,%s,%s\n"
            .formatted(order, at, amount, customer),
        "completeTo=" + completeTo);
  }

  public String draft(String journey) {
    return pad.campaigns().create("Spring", "seg-1", (ObjectNode) TestShop.json(journey)).id();
  }

  /** Drafts a campaign for seg-1, and approves it. */
  public String launch(String journey) {
    String campaign = draft(journey);
    approve(campaign, propose(campaign));
    return campaign;
  }

  public Proposal propose(String campaign) {
    return tool("launch_campaign").propose(named(campaign, null)).await().atMost(PATIENCE);
  }

  public Outcome approve(String campaign, Proposal proposal) {
    return tool("launch_campaign")
        .run(named(campaign, proposal.details()))
        .await()
        .atMost(PATIENCE);
  }

  public Outcome call(String tool, String arguments, String... userWords) {
    var call =
        new Invocation(TestShop.json(arguments), "t", "local", "key", List.of(userWords), null);
    return tool(tool).run(call).await().atMost(PATIENCE);
  }

  /** Does all that is due, as the timekeeper would. */
  public void settle() {
    boolean busy = true;
    while (busy) {
      pad.dispatcher().closeAbandoned();
      pad.responses().visits().count();
      busy = pad.walker().advance() || pad.dispatcher().sendLocally();
      for (Channel channel : providers.transports().keySet()) {
        busy |= pad.dispatcher().sendThrough(channel);
      }
    }
  }

  public void pass(Duration time) {
    clock.advance(time);
    settle();
  }

  /** The ledger's rows with a status, or {@code all} of them. */
  public List<Outbox.Item> messages(String status) {
    return pad.outbox().list(null, status, "", new Paging(0, 1_000)).items();
  }

  /** The customers who got a template, once for each time. */
  public List<String> got(String template) {
    return messages(null).stream()
        .filter(item -> item.template().equals(template))
        .map(Outbox.Item::customer)
        .sorted()
        .toList();
  }

  public CampaignResults results(String campaign) {
    return pad.measurement().results(pad.campaigns().get(campaign));
  }

  private static Invocation named(String campaign, JsonNode approved) {
    return new Invocation(
        Json.object().put("campaign", campaign), "t", "local", "key", List.of(), approved);
  }

  private Tool tool(String name) {
    return pad.toolbox().tools().stream()
        .filter(tool -> tool.spec().name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Posts an event as a live feed does, with its properties in single quotes. */
  public void track(String customer, String event, String properties) {
    ObjectNode message =
        Json.object().put("type", "track").put("userId", customer).put("event", event);
    message
        .put("messageId", UUID.randomUUID().toString())
        .set("properties", TestShop.json(properties));
    data.load(Kind.EVENTS, Json.write(message));
  }
}
