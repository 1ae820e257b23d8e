package dev.pleat.marketing.journey;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.sending.Readers;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class VariantTestTest {
  private static final String SUBJECTS =
      "{'steps':[{'type':'test','templates':['tpl-1'],'subjects':['A','B for {{ customer.id }}'],'measure':'open','percent':50,'duration':'4h'}]}";

  @Parameter Dialect dialect;
  private Database database;
  private TestLaunchpad shop;

  @BeforeEach
  void open() {
    database = Databases.fresh(dialect);
    shop = new TestLaunchpad(database, TestLaunchpad.noon(), Map.of()).withPeople(40);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void theWinnerGoesToTheRestOnceAndAfterARestart() {
    String campaign = shop.launch(SUBJECTS);
    List<String> a = shop.got("tpl-1#1a");
    assertThat(a.size() + shop.got("tpl-1#1b").size()).isBetween(12, 28);
    shop.pass(ofHours(1));
    shop.messages("outbox").stream()
        .filter(item -> item.content().subject().startsWith("B for"))
        .forEach(item -> Readers.open(shop, item));
    shop.pass(ofHours(3).minusSeconds(1));
    assertThat(shop.results(campaign).tests().get("1").verdict())
        .isEqualTo("Running until 2026-03-10 16:00 (UTC).");

    shop = new TestLaunchpad(database, shop.clock, Map.of());
    shop.pass(ofMinutes(1));

    assertThat(shop.results(campaign).tests().get("1").winner()).isEqualTo("b");
    assertThat(shop.got("tpl-1#1a")).isEqualTo(a);
    assertThat(shop.got("tpl-1#1b"))
        .hasSize(40 - a.size())
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(a);
    assertThat(shop.results(campaign).state()).isEqualTo("finished");
  }

  @Test
  void withTooLittleEvidenceTheRestGetTheFirstOnceTheOrdersAreIn() {
    shop.template(Channel.EMAIL, "Second", "<p>Second</p>");
    String campaign =
        shop.launch(
            "{'steps':[{'type':'test','templates':['tpl-1','tpl-2'],'measure':'purchase','percent':50,'duration':'1d'}]}");
    List<String> b = shop.got("tpl-2");
    shop.pass(ofDays(2));
    assertThat(shop.results(campaign).tests().get("1").verdict()).contains("orders are imported");

    shop.buy("x", b.get(0), "2026-03-10 15:00", "5", "2026-03-11");
    shop.pass(ofMinutes(1));

    TestOutcome outcome = shop.results(campaign).tests().get("1");
    assertThat(outcome.variants()).extracting(TestOutcome.Variant::responded).containsExactly(0, 1);
    assertThat(outcome.winner()).isNull();
    assertThat(outcome.verdict()).startsWith("Too little evidence");
    assertThat(shop.got("tpl-1")).hasSize(40 - b.size());
  }

  @Test
  void aTestThatCannotWorkIsRefused() {
    assertThatThrownBy(() -> shop.draft(SUBJECTS.replace("customer.id", "customer.nam")))
        .hasMessageContaining("unknown variable");
    assertThatThrownBy(() -> shop.draft(SUBJECTS.replace("'A',", "")))
        .hasMessageContaining("2 to 4");
    assertThatThrownBy(
            () -> shop.draft("{'start':{'type':'segment_entry'}," + SUBJECTS.substring(1)))
        .hasMessageContaining("must not wait");
    shop.template(Channel.PUSH, "t", "b");
    assertThatThrownBy(() -> shop.propose(shop.draft(SUBJECTS.replace("tpl-1", "tpl-2"))))
        .hasMessageContaining("cannot find a winner");
  }

  /** The p-values are sums of binomial coefficients, worked out apart from this code. */
  @Test
  void theEvidenceIsFishersExactTestCorrectedForTheNumberOfVariants() {
    assertThat(verdict(20, 35)).isEqualTo("Variant b won (p = 0.026), and everyone else gets it.");
    assertThat(verdict(35, 20)).startsWith("Variant a won (p = 0.026)");
    assertThat(verdict(20, 35, 34)).startsWith("Too little evidence for a winner (p = 0.052)");
    assertThat(verdict(20, 50, 50)).startsWith("Variant b won");
    assertThat(verdict(0, 0)).startsWith("Too little evidence for a winner (p = 1.000)");
  }

  private static String verdict(int... openedOf100) {
    return TestOutcome.decide(
            Step.Test.Measure.OPEN,
            IntStream.range(0, openedOf100.length)
                .mapToObj(
                    i ->
                        new TestOutcome.Variant(
                            Step.Test.letter(i), "t", null, 100, openedOf100[i]))
                .toList())
        .verdict();
  }
}
