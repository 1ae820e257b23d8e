package dev.pleat.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.model.Prices;
import dev.pleat.model.Usage;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.TestClock;
import dev.pleat.thread.Charge;
import dev.pleat.thread.ThreadInfo;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class UsageLedgerTest {
  private static final Prices PRICES =
      new Prices(new BigDecimal("3"), new BigDecimal("0.3"), null, new BigDecimal("15"));
  private static final DailyLimit NONE = new DailyLimit(null, null);

  private final TestClock clock = new TestClock("2026-01-05T23:59:00Z");
  private final Database database;
  private final List<UsageLedger> replicas = new ArrayList<>();

  UsageLedgerTest(Dialect dialect) {
    database = Databases.fresh(dialect);
  }

  @AfterEach
  void close() {
    replicas.forEach(UsageLedger::close);
    database.close();
  }

  @Test
  void callsAreAddedUpByDayUserAndAgent() {
    UsageLedger ledger = replica(NONE);
    charge(ledger, "ana", "shop");
    clock.advance(Duration.ofDays(1));
    charge(ledger, "ana", "shop");
    charge(ledger, "ana", "desk");
    charge(ledger, "ben", "shop");
    ledger
        .charge(thread("ben", "shop"), Charge.ofSummary(new Usage(10, 0, 0, 1), Prices.UNKNOWN))
        .await()
        .indefinitely();

    assertThat(rows(ledger, null, UsageQuery.Dimension.values())).hasSize(4);
    assertThat(rows(ledger, null, UsageQuery.Dimension.DAY))
        .map(row -> row.totals().calls())
        .containsExactly(4L, 1L);
    List<UsageQuery.Row> users = rows(ledger, null, UsageQuery.Dimension.USER);
    assertThat(users).map(UsageQuery.Row::user).containsExactly("ana", "ben");
    // A call costs 600 x 3 + 400 x 0.3 + 100 x 15 millionths. In full, 1,000 x 3 + 3,000 x 0.3 +
    // 100 x 15.
    assertThat(users.get(1).totals())
        .isEqualTo(
            new Totals(
                2,
                1,
                1_010,
                400,
                101,
                new BigDecimal("0.00342"),
                new Totals.FullHistory(4_000, 3_000, new BigDecimal("0.0054"))));
  }

  @Test
  void aViewerGetsTheirOwnUsageAndThatOfAgentsOpenToThem() {
    UsageLedger ledger = replica(NONE);
    charge(ledger, "ana", "shop");
    charge(ledger, "ben", "shop");
    charge(ledger, "ben", "desk");

    assertThat(rows(ledger, List.of(), UsageQuery.Dimension.values()))
        .map(row -> row.user() + "/" + row.agent())
        .containsExactly("ana/shop");
    assertThat(rows(ledger, List.of("desk"), UsageQuery.Dimension.values()))
        .map(row -> row.user() + "/" + row.agent())
        .containsExactly("ana/shop", "ben/desk");
  }

  @Test
  void aLimitOnTokensHoldsAcrossReplicasAndAgentsUntilTheNextDay() {
    assertReachedByTwoCalls(new DailyLimit(2_200L, null));
  }

  @Test
  void soDoesALimitOnCost() {
    assertReachedByTwoCalls(new DailyLimit(null, new BigDecimal("0.00684")));
  }

  @Test
  void aReplicaThatStopsWritesWhatItHolds() {
    UsageLedger stopping = replica(NONE);
    charge(stopping, "ana", "shop");
    stopping.close();

    assertThat(rows(replica(NONE), null, UsageQuery.Dimension.USER)).hasSize(1);
  }

  private void assertReachedByTwoCalls(DailyLimit limit) {
    UsageLedger one = replica(limit);
    UsageLedger other = replica(limit);

    charge(one, "ana", "shop");
    assertThat(other.limitReached("ana").await().indefinitely()).isEmpty();
    charge(other, "ana", "desk");

    assertThat(one.limitReached("ana").await().indefinitely())
        .get()
        .asString()
        .contains("daily limit");
    assertThat(one.limitReached("ben").await().indefinitely()).isEmpty();
    clock.advance(Duration.ofDays(1));
    assertThat(one.limitReached("ana").await().indefinitely()).isEmpty();
  }

  private UsageLedger replica(DailyLimit limit) {
    UsageLedger ledger = new UsageLedger(database, clock, limit);
    replicas.add(ledger);
    return ledger;
  }

  /** Pleat counts half of what the provider does. */
  private static void charge(UsageLedger ledger, String user, String agent) {
    ledger
        .charge(
            thread(user, agent),
            Charge.ofStep(new Usage(1_000, 400, 0, 100), PRICES, 500, 2_000, 1_500))
        .await()
        .indefinitely();
  }

  private static ThreadInfo thread(String user, String agent) {
    return new ThreadInfo("thread", agent, user, "", Instant.EPOCH);
  }

  private static List<UsageQuery.Row> rows(
      UsageLedger ledger, List<String> open, UsageQuery.Dimension... by) {
    var query =
        new UsageQuery(
            ledger.today().minusDays(1), ledger.today(), null, null, Set.of(by), "ana", open);
    return ledger.find(query, 0, 100).await().indefinitely().items();
  }
}
