package dev.pleat.marketing.sending;

import static dev.pleat.marketing.campaign.TestLaunchpad.EMAIL_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.imports.ImportReport;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.Reach;
import dev.pleat.sql.Database;
import dev.pleat.testing.Databases;
import dev.pleat.testing.TestClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What replicas on PostgreSQL can do while one of them is in the middle of an import. */
class DuringImportTest {
  private static final Executor OWN_THREAD = work -> new Thread(work).start();
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final String RENAMING = "Customer ID,First Name\n1,Ann\n";

  private final TestClock clock = TestLaunchpad.noon();
  private final String url = Databases.freshPostgresUrl();
  private final Database one = Database.postgres(url);
  private final Database other = Database.postgres(url);
  private final TestLaunchpad importer = new TestLaunchpad(one, clock, Map.of()).withPeople(3);
  private final TestLaunchpad shop = new TestLaunchpad(other, clock, Map.of());
  private CompletableFuture<?> held = CompletableFuture.completedFuture(null);

  @AfterEach
  void close() {
    one.close();
    other.close();
  }

  @Test
  void aReplicaStartsAndRunsACampaign() {
    duringImport(
        RENAMING,
        () -> {
          var started = new TestLaunchpad(other, clock, Map.of());
          started.data.segments.create("Again", Condition.EVERYONE, "again");
          started.data.scan();
          Consent.unsubscribe(started.data.shop, id("3"), Channel.EMAIL).join();
          started.launch(EMAIL_ONLY);
          started.settle();
          assertThat(started.got("tpl-1")).containsExactly("1", "2");
        });

    assertThat(shop.data.profile("1").firstName()).isEqualTo("Ann");
  }

  @Test
  void theImportingReplicaAnswersAnUnsubscribe() {
    String token = unsubscribeTokenOf("2");

    duringImport(RENAMING, () -> importer.pad.responses().unsubscribe(token).join());

    assertThat(consent("2")).isEqualTo(-1);
  }

  @Test
  void anUnsubscribeOfAnImportedCustomerStopsSendingAtOnceAndOutlivesAnUndo() {
    String token = unsubscribeTokenOf("1");

    ImportReport report =
        duringImport(
            RENAMING,
            () -> {
              held = shop.pad.responses().unsubscribe(token);
              awaitWaiting("advisory");
              Reach reach = one.read(sql -> Consent.reach(sql, id("1"), Channel.EMAIL));
              assertThat(reach.verdict()).isEqualTo(Reach.Verdict.SUPPRESSED);
              shop.launch(EMAIL_ONLY);
              shop.settle();
              assertThat(shop.got("tpl-1")).containsExactly("1", "2", "2", "3", "3");
            });
    assertThat(consent("1")).isEqualTo(-1);

    shop.data.imports.history().undo(report.number());
    assertThat(consent("1")).isEqualTo(-1);
  }

  @Test
  void aMessageToACustomerWhoIsBeingMergedIsKeptWithTheSurvivor() {
    shop.data.load(Kind.CUSTOMERS, "Customer ID,Email\n9,\n,new@example.com\n");
    long going = id("new@example.com");
    var mailing = new CampaignHistory.Mailing("cmp-1/1", "Spring", Channel.EMAIL, "Hello");

    duringImport(
        "Customer ID,Email\n9,new@example.com\n",
        () ->
            startAndAwaitItsWait(
                () ->
                    Ledger.change(
                        shop.data.shop,
                        sql -> CampaignHistory.sent(sql, mailing, going, clock.instant()))));
    Ledger.change(
        shop.data.shop,
        sql ->
            CampaignHistory.responded(sql, mailing.id(), going, CampaignHistory.Response.OPENED));

    assertThat(id("9")).isNotEqualTo(going);
    assertThat(shop.data.number("SELECT customer_id FROM campaign_touches WHERE opened = 1"))
        .isEqualTo(id("9"));
  }

  @Test
  void anImportDoesNotCommitInTheMiddleOfAJourneysStep() {
    String name = "SELECT first_name FROM customers WHERE external_id = '1'";

    List<String> seen =
        Ledger.write(
            shop.data.shop,
            sql -> {
              held = CompletableFuture.runAsync(() -> load(RENAMING), OWN_THREAD);
              awaitWaiting("advisory");
              return sql.texts(name);
            });
    held.join();

    assertThat(seen).containsExactly("Name1");
    assertThat(one.<List<String>>read(sql -> sql.texts(name))).containsExactly("Ann");
  }

  /** Holds an import after its last row, by locking a counter that it updates then. */
  private ImportReport duringImport(String customers, Runnable meanwhile) {
    CompletableFuture<ImportReport> report =
        one.write(
            "test",
            sql -> {
              sql.update("UPDATE shop_counters SET last = last WHERE name = 'orders'");
              var importing = CompletableFuture.supplyAsync(() -> load(customers), OWN_THREAD);
              awaitWaiting("transactionid");
              CompletableFuture.runAsync(meanwhile, OWN_THREAD)
                  .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                  .join();
              assertThat(importing).isNotDone();
              return importing;
            });
    held.join();
    return report.join();
  }

  private void startAndAwaitItsWait(Runnable write) {
    held = CompletableFuture.runAsync(write, OWN_THREAD);
    awaitWaiting("advisory");
  }

  private void awaitWaiting(String event) {
    String query =
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = ?";
    await().atMost(PATIENCE).until(() -> one.read(sql -> sql.number(query, event)) == 1);
  }

  private ImportReport load(String customers) {
    return importer.data.load(Kind.CUSTOMERS, customers);
  }

  private String unsubscribeTokenOf(String customer) {
    shop.launch(EMAIL_ONLY);
    shop.settle();
    Outbox.Item mail =
        shop.messages(null).stream()
            .filter(item -> item.customer().equals(customer))
            .findFirst()
            .orElseThrow();
    return shop.pad.links().url(Links.Purpose.UNSUBSCRIBE, mail.id()).replaceAll(".*/", "");
  }

  private long id(String customer) {
    return shop.data.profile(customer).id();
  }

  private long consent(String customer) {
    return shop.data.number("SELECT email_consent FROM customers WHERE id = " + id(customer));
  }
}
