package dev.pleat.marketing.opportunity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.opportunity.Opportunity.Status;
import dev.pleat.marketing.opportunity.PlainShop.Habit;
import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.thread.Pointer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScannerTest extends OnBothDatabases {
  @BeforeEach
  void plantLapsedVips() {
    new PlainShop(1)
        .with(60, Habit.USUAL)
        .with(20, new Habit("Spain", 400, 120, 30, 200, 0.4))
        .loadInto(shop);
  }

  @Test
  void scansDoNotDuplicateAndADismissalLasts() {
    List<Opportunity> first = shop.scan();
    assertThat(Json.write(shop.scan())).isEqualTo(Json.write(first));
    assertThat(shop.segments.list(0, 10).total()).isEqualTo(1);

    shop.call("dismiss_opportunity", "{'opportunity':'resource(opp-1)'}");
    shop.load(Kind.ORDERS, "Order,Date,Customer ID,Total\nx,2026-03-01,1,5");

    assertThat(shop.call("list_opportunities", "{}").path("total").asInt()).isZero();
    assertThat(shop.opportunities.ranked(true))
        .extracting(Opportunity::id)
        .containsExactly("opp-1");
    assertThatThrownBy(() -> shop.opportunities.mark("opp-1", Status.HANDED_OVER))
        .hasMessageContaining("Restore it first");
  }

  @Test
  void aDueScanRunsOnOneReplicaAfterAnImportOrTheInterval() {
    List<CompletableFuture<Boolean>> replicas =
        Stream.generate(() -> TestShop.on(database).scanner)
            .limit(3)
            .map(
                scanner ->
                    CompletableFuture.supplyAsync(
                        scanner::scanIfDue, work -> new Thread(work).start()))
            .toList();
    assertThat(replicas.stream().map(CompletableFuture::join)).containsOnlyOnce(true);
    assertThat(later(Duration.ofHours(5)).scanner.scanIfDue()).isFalse();

    shop.load(Kind.CUSTOMERS, "ID\nnew");
    assertThat(shop.scanner.scanIfDue()).isTrue();
    assertThat(later(Duration.ofHours(6)).scanner.scanIfDue()).isTrue();
  }

  @Test
  void aHandoverCarriesTheExactCriteriaEvenIfTheSegmentWasEdited() {
    Opportunity found = shop.scan().get(0);
    shop.segments.update(found.segment(), null, Condition.EVERYONE);

    String request = shop.opportunities.mark(found.id(), Status.HANDED_OVER).request();

    assertThat(Pointer.citedIn(request)).containsExactly("opp-1", "seg-2");
    assertThat(shop.segments.get("seg-2").condition()).isEqualTo(found.finding().condition());
  }

  @Test
  void resultsFeedTheNextScan() {
    long before = shop.scan().get(0).finding().impact().high();
    var mailing = new CampaignHistory.Mailing("cmp-1/email", "Win-back", Channel.EMAIL, "Hi");
    database.change(
        sql -> {
          for (int customer = 61; customer <= 70; customer++) {
            CampaignHistory.sent(sql, mailing, customer, TestShop.CLOCK.instant());
          }
        });
    assertThat(shop.scan().get(0).finding().impact().high())
        .isBetween(before / 2 - 1, before / 2 + 1);

    shop.load(Kind.ORDERS, "Order,Date,Customer ID,Total\nx,2026-03-10,61,5");
    assertThat(shop.scan()).isEmpty();
    assertThat(shop.opportunities.get("opp-1").current()).isFalse();
  }

  private TestShop later(Duration time) {
    return new TestShop(
        Shop.open(database, Clock.offset(TestShop.CLOCK, time), Shop.Settings.DEFAULT));
  }
}
