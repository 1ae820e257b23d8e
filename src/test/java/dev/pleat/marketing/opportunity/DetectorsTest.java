package dev.pleat.marketing.opportunity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.opportunity.PlainShop.Habit;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each pattern is found where it was planted, alone, and nothing is found where nothing was. */
class DetectorsTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestShop shop = TestShop.on(database);

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void anEmptyShopHasNoOpportunities() {
    assertThat(shop.scan()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aPlainShopHasNone(long seed) {
    new PlainShop(seed).withUsualCustomers().loadInto(shop);

    assertThat(shop.scan()).isEmpty();
  }

  @Test
  void oldDataIsNotTakenForSilence() {
    new PlainShop(1).withUsualCustomers().loadInto(shop);

    assertThat(TestShop.on(database, "2027-06-01").scan()).isEmpty();
  }

  @Test
  void lapsedVipsAreUnderEngaged() {
    Finding found =
        only(plain().with(30, new Habit("Spain", 400, 120, 30, 200, 0.4)), "lapsed-vips");

    assertThat(found.kind()).isEqualTo(Finding.Kind.UNDER_ENGAGED);
    assertThat(found.customers()).isEqualTo(30);
  }

  @Test
  void buyersWhoNeverOpenAreUnderEngaged() {
    Finding found =
        only(plain().with(40, new Habit("Spain", 400, 0, 30, 50, 0)), "silent-subscribers");

    assertThat(found.customers()).isBetween(40L, 50L);
  }

  @Test
  void newCustomersWhoSpendFastHaveHighPotential() {
    Finding found =
        only(plain().with(30, new Habit("Spain", 90, 0, 10, 150, 0.4)), "rising-customers");

    assertThat(found.kind()).isEqualTo(Finding.Kind.HIGH_POTENTIAL);
    assertThat(found.customers()).isBetween(25L, 30L);
  }

  @Test
  void aSmallMarketThatSpendsMoreHasHighPotential() {
    Finding found =
        only(plain().with(30, new Habit("Norway", 400, 0, 30, 100, 0.4)), "country:norway");

    assertThat(found.customers()).isEqualTo(30);
  }

  @Test
  void aCampaignThatFewClickCanBeImproved() {
    Finding found =
        only(new PlainShop(1).withWeakCampaign().withUsualCustomers(), "campaign:Letter 2");

    assertThat(found.kind()).isEqualTo(Finding.Kind.CAMPAIGN_IMPROVEMENT);
    assertThat(found.title()).isEqualTo("Improve the content of “Letter 2”");
    assertThat(found.customers()).isEqualTo(240);
  }

  @Test
  void aProductThatGoesWithAnotherIsOfferedToThoseWhoLackIt() {
    Set<String> had = new HashSet<>();
    PlainShop data =
        plain()
            .buying(
                (customer, order) ->
                    had.add("pot" + customer)
                        ? "Pot"
                        : customer % 3 > 0 && had.add("lid" + customer) ? "Lid" : "Item " + order)
            .with(75, Habit.USUAL);
    Finding found = only(data, "cross-sell:Pot:Lid");
    assertThat(found.customers()).isEqualTo(25);
    assertThat(found.evidence())
        .containsExactly(
            "Of the 75 customers who bought Pot, 66.7% also bought Lid, against 0.0% of other buyers.");
  }

  @Test
  void buyersOfAProductThatRunsOutAreRemindedWhenTheyAreDue() {
    PlainShop data =
        plain()
            .buying((customer, order) -> "Coffee")
            .with(60, Habit.USUAL)
            .with(25, new Habit("Spain", 400, 25, 30, 50, 0.4));
    assertThat(only(data, "replenish:Coffee").customers()).isBetween(20L, 40L);
  }

  @Test
  void aDropInSalesNamesThoseWhoStoppedBuying() {
    Finding found =
        only(
            plain()
                .with(80, new Habit("Spain", 110, 28, 8, 20, 0.4))
                .with(150, new Habit("Spain", 400, 28, 20, 40, 0.4)),
            "sales-drop");
    assertThat(found.customers()).isGreaterThan(200);
    assertThat(found.evidence()).anyMatch(line -> line.contains("no earlier year"));
  }

  private static PlainShop plain() {
    return new PlainShop(1).withUsualCustomers();
  }

  private Finding only(PlainShop data, String subject) {
    data.loadInto(shop);
    List<Finding> found = shop.scan().stream().map(Opportunity::finding).toList();
    assertThat(found).extracting(Finding::subject).containsExactly(subject);
    assertThat(found.get(0).impact().low()).isPositive().isLessThan(found.get(0).impact().high());
    return found.get(0);
  }
}
