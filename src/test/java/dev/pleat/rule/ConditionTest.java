package dev.pleat.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.thread.Sender;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConditionTest {
  private static final Situation CALL =
      new Situation(
          "t",
          "refund",
          json("{'whole': 50, 'decimal': 50.0, 'tenth': 0.1, 'none': null, 'to': ['FR']}"),
          "ana",
          new Sender(List.of("customer"), json("{'tier': 'gold'}"), json("{'shop': 'north'}")),
          List.of(new Situation.Earlier("refund", json("{'amount': 0.2}"), json("{'id': 7}"))));

  private static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'), JsonNode.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "args.whole == args.decimal",
        "args.whole == 50.0 && args.decimal == 50",
        "args.whole + args.tenth > 50",
        "1 + 0.5 == 1.5",
        "args.whole / 100 == 0.5",
        "args.whole * 1.1 == 55",
        "args.whole in [50.0]",
        "args.tenth + sum(calls.refund.map(c, c.args.amount)) == 0.3",
        "sum(calls.other.map(c, c.args.amount)) == 0",
        "calls.refund[0].result.id == 7",
        "args.none == null && !has(args.absent)",
        "'FR' in args.to",
        "user.id == 'ana' && 'customer' in user.roles && user.claims.tier == 'gold'",
        "context.shop.upperAscii() + '!' == 'NORTH!'",
        "context.shop.matches('^n.*h$')"
      })
  void holds(String source) {
    assertThat(new Condition(source).holds(CALL)).isTrue();
    assertThat(new Condition("!(" + source + ")").holds(CALL)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "args.absent > 1",
        "args.whole / 0 > 1",
        "sum(args.to) > 1",
        "args.to > 1",
        "args.whole"
      })
  void hasNoAnswer(String source) {
    assertThatThrownBy(() -> new Condition(source).holds(CALL)).isInstanceOf(Condition.Fault.class);
  }
}
