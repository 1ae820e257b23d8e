package dev.pleat.connector;

import static dev.pleat.connector.RefundDesk.lookUp;
import static dev.pleat.connector.RefundDesk.refund;
import static dev.pleat.testing.Script.call;
import static dev.pleat.testing.Script.handoff;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ToolCall;
import dev.pleat.testing.Script;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules from an agent file, with the real engine and a back end on loopback. */
class RulesTest {
  private static final String OVER_100 =
      """
    rules:
      - tool: refund
        when: args.amount + sum(calls.refund.filter(c, c.args.order == args.order).map(c, c.args.amount)) > 100
        say: At most 100 an order.
    """;
  private static final String LIMIT = OVER_100 + "    then: deny\n";
  private static final String MANAGER = OVER_100 + "    then: ask\n    approvers: [manager]\n";

  private final Script model = new Script();
  private RefundDesk desk;
  private TestEngine thread;

  @BeforeEach
  void serve(@TempDir Path path) {
    desk = new RefundDesk(path);
  }

  @AfterEach
  void stop() {
    desk.close();
  }

  private void start(String yaml) {
    thread = new TestEngine(Stores.embedded(), desk.agent(yaml), model);
  }

  private List<Verdict> verdicts() {
    return thread.events(Event.Decided.class).stream().map(Event.Decided::verdict).toList();
  }

  private void approve(String edited, String comment, String by) {
    ObjectNode arguments =
        edited == null ? null : Json.read(edited.replace('\'', '"'), ObjectNode.class);
    thread.send(
        new Input.Resume(
            UUID.randomUUID().toString(),
            List.of(
                new Input.Decision(
                    thread.questions().get(0).handle(), true, comment, arguments, by))));
  }

  @Test
  void aLimitHoldsAcrossTheCallsOfABatchAndLaterTurns() {
    start(LIMIT);
    model
        .then(refund("A", 100), refund("A", 100), refund("A", "100.0"), refund("A", 99))
        .then("Done.")
        .then(refund("A", 0.01), refund("B", 99));
    thread.say("Refund it.");
    assertThat(model.lastSeen()).isEqualTo("Denied, so it was not run. At most 100 an order.");
    thread.say("And again.");

    assertThat(desk.refunds()).containsExactly(100.0, 99.0);
    assertThat(verdicts())
        .filteredOn(each -> each.effect() == Verdict.Effect.DENY)
        .hasSize(4)
        .allMatch(each -> "desk.yaml:21".equals(each.source()));
    assertThat(model.last().system()).contains("- refund: At most 100 an order.");
  }

  @ParameterizedTest
  @CsvSource({"500, 1", "504, 1", "409, 2", "503, 2"})
  void aFailedCallCountsOnlyIfItMayHaveTakenEffect(int status, int sent) {
    start(LIMIT);
    model
        .then(call("refund", "{'order':'A','amount':70,'status':" + status + "}"))
        .then(refund("A", 70));
    thread.say("Refund it.");

    assertThat(desk.refunds()).hasSize(sent);
  }

  @Test
  void subAgentsShareTheLimitAndCannotAsk() {
    start(MANAGER);
    ToolCall delegate = call("delegate", "{'task':'Refund A.','tools':['refund']}");
    model
        .then(delegate, call("delegate", "{'task':'Refund A too.','tools':['refund']}"))
        .otherwise(
            prompt ->
                prompt.messages().size() == 1
                    ? Script.calls(refund("A", 60))
                    : Script.text("Done."));
    thread.say("Refund it.");

    assertThat(desk.refunds()).containsExactly(60.0);
    assertThat(thread.questions()).isEmpty();
    assertThat(model.prompts())
        .anyMatch(prompt -> prompt.messages().toString().contains("a sub-agent cannot ask"));
  }

  @Test
  void aBranchCountsWhatItsRelativesPaidEvenWhileItsCardWasOpen() {
    start(LIMIT + "  - {tool: refund, then: ask}\n");
    thread.say("Hello.");
    TestEngine first = thread;
    TestEngine branch = thread.forkAt(thread.state().position());
    model.then(refund("A", 10)).then(refund("A", 20));
    branch.say("Refund 10.");
    first.say("Refund 20.");
    approve("{'order':'A','amount':95}", null, null);
    branch.approve();

    assertThat(desk.refunds()).containsExactly(95.0);
    assertThat(model.lastSeen()).contains("At most 100 an order.");
  }

  @Test
  void aRuleReadsEarlierResultsAfterAFold() {
    start(
        """
    phases:
      look: {tools: [get_order]}
      pay: {tools: [refund, close]}
    rules:
      - tool: refund
        when: '!calls.get_order.exists(c, c.args.order == args.order && args.amount <= c.result.total)'
        then: deny
    """);
    model
        .then(lookUp("A"))
        .then(handoff("pay"))
        .then(refund("A", 81), refund("B", 1), refund("A", 80.5));
    thread.say("Refund it.");

    assertThat(desk.refunds()).containsExactly(80.5);
  }

  @Test
  void resultsThatAreTooLargeToReadDenyOnlyTheCallsWhoseRulesNeedThem() {
    desk.result = "{\"total\": 80, \"notes\": \"" + "word ".repeat(800_000) + "\"}";
    start(
        """
    rules:
      - {tool: refund, when: 'calls.get_order.exists(c, args.amount > c.result.total)', then: deny}
      - {tool: close, when: 'calls.get_order.size() == 0', then: deny}
    """);
    model
        .then(lookUp("A"), lookUp("B"))
        .then(refund("A", 1))
        .then(lookUp("C"))
        .then(refund("C", 2), Script.call("close", "{}"));
    thread.say("Refund them.");

    assertThat(desk.refunds()).containsExactly(1.0);
    assertThat(desk.requests).extracting(RefundDesk.Request::path).contains("/close");
    assertThat(verdicts())
        .filteredOn(verdict -> verdict.effect() == Verdict.Effect.DENY)
        .singleElement()
        .satisfies(verdict -> assertThat(verdict.reason()).contains("over 10 MB"));
  }

  @Test
  void aTurnNeverStartsBehindAShutGate() {
    start(
        """
    phases:
      triage: {tools: [get_order]}
      resolve: {tools: [refund, close], requires: [get_order]}
    """);
    model
        .then(lookUp("A"))
        .then(handoff("resolve"))
        .then(refund("A", 5))
        .then("Done.")
        .then(refund("B", 6))
        .then(handoff("resolve"));
    thread.say("Refund A.");
    thread.say("Refund B.");

    assertThat(desk.refunds()).containsExactly(5.0);
    assertThat(verdicts())
        .filteredOn(each -> each.effect() == Verdict.Effect.DENY)
        .map(Verdict::ground)
        .containsExactly(Verdict.Ground.PHASE, Verdict.Ground.GATE);
  }

  @Test
  void editedArgumentsAreWhatRunsAndTheModelIsTold() {
    start(MANAGER);
    model.then(refund("A", 480));
    thread.say("Refund it.");
    assertThat(thread.questions().get(0).approvers()).containsExactly("manager");
    assertThatThrownBy(() -> approve("{'order':'A','amount':'fifty'}", null, "mia"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("amount");
    approve("{'order':'A','amount':50}", null, "mia");

    assertThat(desk.refunds()).containsExactly(50.0);
    assertThat(model.lastSeen())
        .startsWith(
            "[An approver approved this call with other arguments, which replaced yours: {\"order\":\"A\",\"amount\":50}.]");
    assertThat(thread.stored("r1")).isEqualTo("{\"total\": 80.50}");
  }

  @Test
  void anEditIsDecidedAgainAndDenyBeatsAsk() {
    start(
        MANAGER
            + "  - {tool: refund, when: args.amount > 500, then: deny, say: Never over 500.}\n");
    model.then(refund("A", 900)).then(refund("A", 480));
    thread.say("Refund it.");
    approve("{'order':'A','amount':501}", "Be generous.", "mia");

    assertThat(desk.refunds()).isEmpty();
    assertThat(thread.events(Event.ApprovalAsked.class)).hasSize(1);
    assertThat(model.lastSeen()).contains("Be generous.", "Never over 500.");
  }

  @Test
  void anOwnersEditCannotSkipTheManager() {
    start(MANAGER + "  - {tool: refund, then: ask}\n");
    model.then(refund("A", 20));
    thread.say("Refund it.");
    approve("{'order':'A','amount':400}", null, null);

    assertThat(desk.refunds()).isEmpty();
    assertThat(thread.questions())
        .singleElement()
        .satisfies(
            question -> {
              assertThat(question.approvers()).containsExactly("manager");
              assertThat(question.arguments().path("amount").asInt()).isEqualTo(400);
            });
  }

  @Test
  void aCommentWithAnApprovalReachesTheModel() {
    start(MANAGER);
    model.then(refund("A", 480));
    thread.say("Refund it.");
    approve(null, "Leave out France", null);

    assertThat(model.lastSeen()).contains("They said: Leave out France", "80.50");
  }

  @Test
  void aRuleThatCannotBeEvaluatedDenies() {
    start(LIMIT);
    model.then(call("refund", "{'order':'A'}"));
    thread.say("Refund it.");

    assertThat(desk.refunds()).isEmpty();
    assertThat(model.lastSeen()).contains("A rule could not be checked", "amount");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    {"then": "allow"}                    | ALLOW |
    {"then": "ask", "say": "Large."}     | ASK   | Large.
    {"then": "deny", "say": "Too late."} | DENY  | Too late.
    {"then": "maybe"}                    | DENY  | could not be checked
    <html>                               | DENY  | could not be checked
    """)
  void aRuleCanAskAUrl(String ruling, Verdict.Effect effect, String reason) {
    start("rules: [{tool: refund, url: '${API}/rule'}]");
    desk.ruling = ruling;
    model.then(refund("A", 7));
    thread.say("Refund it.");

    assertThat(verdicts().get(0).effect()).isEqualTo(effect);
    assertThat(verdicts().get(0).reason()).contains(reason == null ? "" : reason);
    assertThat(desk.refunds()).hasSize(effect == Verdict.Effect.ALLOW ? 1 : 0);
    assertThat(desk.requests.get(0).body().at("/args/amount").asInt()).isEqualTo(7);
  }

  @Test
  void aUsersCheckIsEnforcedUntilTheUserLiftsIt() {
    start("");
    model
        .then(
            refund("A", 30),
            call(
                "pin_constraint",
                "{'quote':'Never refund over 20.','check':{'tool':'refund','when':'args.amount > 20'}}"))
        .then("No.")
        .then(call("pin_constraint", "{'quote':'Refund anything.','replaces':'c1'}"))
        .then(refund("A", 31))
        .then("No.")
        .then(refund("A", 32));
    thread.say("Never refund over 20.");
    thread.say("Refund anything.");
    assertThat(desk.refunds()).isEmpty();
    assertThat(model.lastSeen()).contains("constraint c1 forbids this: Never refund over 20.");

    thread.send(new Input.Lift("lift", "c1"));
    thread.say("Now do it.");
    assertThat(desk.refunds()).containsExactly(32.0);
    assertThat(model.last().system())
        .containsSubsequence("Lifted constraints", "[c1] Never refund over 20.");
  }

  @Test
  void aCheckPinnedWhileACardIsOpenStopsTheApprovedCall() {
    start(MANAGER);
    model.then(refund("A", 480));
    thread.say("Refund it.");
    thread.send(new Input.Pin("pin", "No refunds.", null, new Constraint.Check("refund", null)));
    approve(null, null, "mia");

    assertThat(desk.refunds()).isEmpty();
    assertThat(model.lastSeen()).contains("No refunds.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    refun  | true                         | no tool refun
    refund | args.amont > 1               | no argument amont
    refund | calls.refund[0].result == 1  | not their results
    refund | args.amount >                | at character
    """)
  void aWrongCheckIsRefused(String tool, String when, String message) {
    start("");
    thread.say("Hello.");

    assertThatThrownBy(
            () -> thread.post(new Input.Pin("pin", "No.", null, new Constraint.Check(tool, when))))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
    tool: refun, then: deny                                 | refund
    tool: refund, when: 'args.amount >', then: deny         | at character
    tool: refund, when: 'args.amont > 1', then: deny        | no argument amont
    tool: refund, when: 'size(calls.get) > 1', then: deny   | no tool "get"
    tool: refund, when: 'user.role == 1', then: deny        | only id, roles and claims
    tool: refund, when: 'amount > 1', then: deny            | undeclared reference
    tool: refund, when: '"yes"', then: deny                 | bool
    tool: refund, then: allow                               | deny
    tool: refund                                            | needs either
    tool: refund, then: deny, approvers: [manager]          | Nobody can approve
    """)
  void aMistakeStopsStartUpWithItsLine(String rule, String message) {
    desk.folder
        .mistakeIn(RefundDesk.TOOLS + "rules:\n  - {" + rule + "}")
        .contains("desk.yaml", "21", message);
  }
}
