package dev.pleat.marketing.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopBriefing;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SampleShopTest {
  private static final String LAPSED_VIPS =
      "{'all':[{'field':'net_spend','op':'>=','value':1000},{'field':'days_since_last_purchase','op':'>','value':90}]}";

  @ParameterizedTest
  @EnumSource(Dialect.class)
  void theSampleHasAllThatTheDemoShowsAndStillDoesAYearOn(Dialect dialect) {
    try (Database database = Databases.fresh(dialect)) {
      assertThat(SampleShop.seed(TestShop.on(database).shop)).isTrue();
      Clock later = Clock.offset(TestShop.CLOCK, Duration.ofDays(365));
      TestShop sample = new TestShop(Shop.open(database, later, Shop.Settings.DEFAULT));

      assertThat(SampleShop.seed(sample.shop)).isFalse();
      assertThat(new ShopBriefing(sample.shop).text("local").await().indefinitely())
          .contains("As-of date: 2026-03-10", "USD", "synthetic");
      assertThat(sample.call("rank_campaigns", "{'period':'Q4'}").at("/campaigns/0/name").asText())
          .isEqualTo("Black Friday Offer 2025");
      assertThat(sample.count(LAPSED_VIPS).reachableBy(Channel.EMAIL)).isBetween(50L, 200L);
      List<String> vips = sample.who(LAPSED_VIPS);
      assertThat(sample.profile(vips.get(0)).recommendations())
          .hasSize(3)
          .isNotEqualTo(sample.profile(vips.get(1)).recommendations());

      assertThat(sample.scan())
          .extracting(each -> each.finding().subject())
          .containsExactlyInAnyOrder(
              "lapsed-vips",
              "silent-subscribers",
              "rising-customers",
              "country:canada",
              "cross-sell:BAK-1:BAK-2",
              "campaign:mail-2026-01-04");
    }
  }

  @Test
  void realDataIsLeftAlone() {
    try (Database database = Databases.fresh(Dialect.SQLITE)) {
      TestShop real = TestShop.on(database);
      real.load(Kind.CUSTOMERS, "ID\n1");

      assertThat(SampleShop.seed(real.shop)).isFalse();
      assertThat(real.shop.status().synthetic()).isFalse();
    }
  }
}
