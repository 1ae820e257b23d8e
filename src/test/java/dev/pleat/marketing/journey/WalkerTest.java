package dev.pleat.marketing.journey;

import static dev.pleat.marketing.campaign.TestLaunchpad.EMAIL_ONLY;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class WalkerTest {
  private static final String FIRST = "{'type':'message','templates':['tpl-1']}";
  private static final String SECOND = "{'type':'message','templates':['tpl-2']}";
  private static final String THIRD = "{'type':'message','templates':['tpl-3']}";

  @Parameter Dialect dialect;
  private Database database;
  private TestLaunchpad shop;

  @BeforeEach
  void open() {
    database = Databases.fresh(dialect);
    shop = new TestLaunchpad(database, TestLaunchpad.noon(), Map.of()).withPeople(3);
    shop.template(Channel.EMAIL, "Second", "<p>Second</p>");
    shop.template(Channel.EMAIL, "Third", "<p>Third</p>");
  }

  @AfterEach
  void close() {
    database.close();
  }

  private String launch(String options, String... steps) {
    return shop.launch("{" + options + "'steps':[" + String.join(",", steps) + "]}");
  }

  private void event(String name, String customer) {
    String at = shop.clock.instant().toString();
    shop.data.load(
        Kind.EVENTS, "Event,User ID,Timestamp\n%s,%s,%s\n".formatted(name, customer, at));
  }

  @Test
  void aDelayOutlastsARestartAndTheCampaignThenFinishes() {
    String campaign = launch("", FIRST, "{'type':'delay','duration':'2d'}", SECOND);
    shop = new TestLaunchpad(database, shop.clock, Map.of());
    shop.pass(ofDays(2).minusSeconds(1));
    assertThat(shop.got("tpl-2")).isEmpty();
    assertThat(shop.results(campaign).state()).isEqualTo("running");
    shop.pass(Duration.ofSeconds(1));
    assertThat(shop.got("tpl-2")).containsExactly("1", "2", "3");
    assertThat(shop.results(campaign).state()).isEqualTo("finished");
  }

  @Test
  void didNotBuyWaitsUntilTheOrdersAreIn() {
    String campaign =
        launch(
            "",
            FIRST,
            "{'type':'wait','until':'purchase','timeout':'3d','yes':["
                + THIRD
                + "],'no':["
                + SECOND
                + "]}");
    shop.pass(ofDays(5));
    assertThat(shop.results(campaign).people()).containsExactly(Map.entry("awaiting_orders", 3L));
    shop.buy("a", "1", "2026-03-11 09:00", "5", "2026-03-12");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-3")).containsExactly("1");
    assertThat(shop.got("tpl-2")).isEmpty();
    shop.buy("b", "2", "2026-03-14 09:00", "5", "2026-03-14");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-2")).containsExactly("3");
  }

  @Test
  void aPurchaseEndsAJourneyThatExitsOnOne() {
    String campaign =
        launch("'exit_on_purchase':true,", FIRST, "{'type':'delay','duration':'1d'}", SECOND);
    shop.pass(ofDays(2));
    assertThat(shop.got("tpl-2")).isEmpty();
    shop.buy("a", "2", "2026-03-10 15:00", "5", "2026-03-11");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-2")).containsExactly("1", "3");
    assertThat(shop.results(campaign).people()).isEqualTo(Map.of("completed", 2L, "exited", 1L));
  }

  @Test
  void aWaitEndsEarlyOnItsEventAndBranchesJoinAgain() {
    launch("", "{'type':'wait','until':'Signed In','timeout':'1d','yes':[" + FIRST + "]}", SECOND);
    shop.pass(ofHours(1));
    event("Signed In", "2");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-2")).containsExactly("2");
    shop.pass(ofDays(1));
    assertThat(shop.got("tpl-1")).containsExactly("2");
    assertThat(shop.got("tpl-2")).containsExactly("1", "2", "3");
  }

  @Test
  void aSplitSortsPeopleByItsCondition() {
    launch(
        "",
        "{'type':'split','condition':{'field':'net_spend','op':'>','value':0},'yes':["
            + FIRST
            + "],'no':["
            + SECOND
            + "]}");
    assertThat(shop.got("tpl-1")).containsExactly("1");
    assertThat(shop.got("tpl-2")).containsExactly("2", "3");
  }

  @Test
  void aWeeklyScheduleKeepsItsHourAndItsGroupsAcrossTheChangeOfClocks() {
    shop.withPeople(40);
    String campaign =
        launch(
            "'start':{'type':'schedule','at':'2026-03-23T09:00','zone':'Europe/Paris','every':'week'},'reenter_after':'7d','holdout_percent':25,",
            "{'type':'ab','percent':50,'a':[" + FIRST + "],'b':[" + SECOND + "]}");
    shop.clock.set("2026-03-23T07:59:00Z");
    shop.settle();
    assertThat(shop.messages("all")).isEmpty();
    shop.pass(ofMinutes(1));
    List<String> a = shop.got("tpl-1");
    List<String> b = shop.got("tpl-2");
    assertThat(a).isNotEmpty().doesNotContainAnyElementsOf(b);
    assertThat(shop.results(campaign).people().get("held_out")).isEqualTo(40 - a.size() - b.size());
    shop.clock.set("2026-03-30T07:00:00Z");
    shop.settle();
    assertThat(shop.got("tpl-1")).hasSize(2 * a.size()).hasSameElementsAs(a);
    assertThat(shop.got("tpl-2")).hasSize(2 * b.size()).hasSameElementsAs(b);
    shop.pass(ofDays(30));
    assertThat(shop.got("tpl-1")).as("missed weeks run once").hasSize(3 * a.size());
  }

  @Test
  void onlyThoseWhoJoinASegmentAfterTheLaunchEnter() {
    shop.data.segments.update("seg-1", null, Condition.where(Field.NET_SPEND, Operator.OVER, 0));
    launch("'start':{'type':'segment_entry'},", FIRST);
    shop.pass(ofHours(2));
    assertThat(shop.got("tpl-1")).isEmpty();
    shop.buy("a", "3", "2026-03-10 13:00", "5", "2026-03-09");
    shop.pass(ofMinutes(1));
    shop.pass(ofDays(1));
    assertThat(shop.got("tpl-1")).containsExactly("3");
  }

  @Test
  void anEventLetsSomeoneInAgainOnlyAfterTheGap() {
    event("Added To Cart", "1");
    launch("'start':{'type':'event','event':'added to cart'},'reenter_after':'2d',", FIRST);
    for (int day = 0; day < 3; day++) {
      shop.pass(ofDays(1));
      event("Added To Cart", "2");
      shop.pass(ofMinutes(1));
    }
    assertThat(shop.got("tpl-1")).containsExactly("2", "2");
  }

  @Test
  void aPurchaseCanStartAJourneyButAnOldOneCannot() {
    launch("'start':{'type':'event','event':'purchase'},", FIRST);
    shop.pass(ofHours(2));
    shop.buy("late", "2", "2026-02-01 13:00", "5", "2026-03-09");
    shop.buy("new", "3", "2026-03-10 13:00", "5", "2026-03-09");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-1")).containsExactly("3");
  }

  @Test
  void aPausedCampaignWaitsAndACancelledOneNeverGoesOn() {
    String day = "{'type':'delay','duration':'1d'}";
    String campaign = launch("", FIRST, day, SECOND, day, THIRD);
    shop.call("control_campaign", "{'campaign':'cmp-1','action':'pause'}");
    shop.pass(ofDays(3));
    assertThat(shop.got("tpl-2")).isEmpty();
    shop.call("control_campaign", "{'campaign':'cmp-1','action':'resume'}");
    shop.settle();
    assertThat(shop.got("tpl-2")).hasSize(3);
    shop.call("control_campaign", "{'campaign':'cmp-1','action':'cancel'}");
    shop.pass(ofDays(3));
    assertThat(shop.got("tpl-3")).isEmpty();
    assertThat(shop.results(campaign).people()).isEqualTo(Map.of("cancelled", 3L));
    assertThatThrownBy(() -> shop.pad.launches().resume(campaign))
        .hasMessageContaining("cancelled");
  }

  @Test
  void aFrequencyCapCountsEveryCampaign() {
    shop.pad.brands().replace("{\"frequencyCap\":{\"messages\":1,\"days\":2}}");
    shop.launch(EMAIL_ONLY);
    String second = launch("", SECOND, "{'type':'delay','duration':'2d'}", THIRD);
    shop.pass(ofDays(2));
    assertThat(shop.results(second).messages().get(0).skipped())
        .isEqualTo(Map.of("frequency cap", 3L));
    assertThat(shop.got("tpl-3")).hasSize(3);
  }

  @Test
  void anOrderWithNoTimeOnTheLaunchDayIsAPurchaseButAnEarlierTimeIsNot() {
    String campaign =
        launch(
            "", FIRST, "{'type':'wait','until':'purchase','timeout':'1d','no':[" + SECOND + "]}");
    shop.pass(ofDays(3));
    shop.buy("a", "2", "2026-03-10", "5", "2026-03-12");
    shop.buy("b", "3", "2026-03-10 09:00", "7", "2026-03-12");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-2")).containsExactly("1", "3");
    assertThat(shop.results(campaign).revenue().treated().spend()).isEqualTo(5);
    assertThat(shop.results(campaign).revenue().note()).contains("no time", "are counted");
  }

  @Test
  void theOrderWithNoTimeThatStartsAJourneyDoesNotEndIt() {
    String campaign =
        launch("'start':{'type':'event','event':'purchase'},'exit_on_purchase':true,", FIRST);
    shop.pass(ofDays(1));
    shop.buy("a", "2", "2026-03-11", "5", "2026-03-11");
    shop.pass(ofMinutes(1));
    assertThat(shop.got("tpl-1")).containsExactly("2");
    assertThat(shop.results(campaign).revenue().note()).contains("no time", "are left out");
  }
}
