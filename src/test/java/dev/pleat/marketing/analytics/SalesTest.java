package dev.pleat.marketing.analytics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.ShopBriefing;
import dev.pleat.marketing.shop.TestShop;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SalesTest extends OnBothDatabases {
  @BeforeEach
  void sell() {
    shop.load(
        Kind.ORDERS,
        """
        Order,Date,Customer ID,Country,SKU,Product,Quantity,Price
        1,2025-06-01,a,FR,M,Mug,1,10
        2,2025-09-30 23:59:59,a,FR,M,Mug,5,10
        3,2025-10-01,a,FR,M,Mug,2,10
        3,2025-10-01,a,FR,P,Postage,1,50
        4,2025-11-15,b,DE,T,Teapot,10,100
        5,2025-11-16,b,DE,T,Teapot,-10,100
        6,2025-12-31 23:00,,DE,T,Teapot,1,30
        7,2026-01-05,a,FR,M,Mug,1,10
        """);
  }

  @Test
  void aQuarterIsSummedNetAndComparedWithTheDaysBefore() {
    assertThat(shop.call("sales_summary", "{'period':'Q4'}"))
        .isEqualTo(
            TestShop.json(
                """
                {'period':'2025-Q4','from':'2025-10-01','to':'2025-12-31','net_sales':100.00,'sales_with_no_customer':30.00,'purchases':3,
                 'buyers':2,'new_buyers':1,'average_order':33.33,'refunds':1000.00,
                 'previous':{'period':'2025-07-01..2025-09-30','net_sales':50.00,'purchases':1,'buyers':1},
                 'change_percent':100.0,
                 'months':[{'month':'2025-10','net_sales':70.00,'purchases':1},
                           {'month':'2025-11','net_sales':0.00,'purchases':1},
                           {'month':'2025-12','net_sales':30.00,'sales_with_no_customer':30.00,'purchases':1}]}"""));
  }

  @Test
  void listsGoByNetSales() {
    assertThat(shop.call("top_customers", "{'period':'Q4'}").findValuesAsText("customer"))
        .containsExactly("a", "b");
    assertThat(shop.call("top_products", "{'period':'Q4'}").findValuesAsText("net_sales"))
        .containsExactly("30.00", "20.00");
    assertThat(shop.call("sales_by_country", "{'period':'Q4'}").findValuesAsText("share_percent"))
        .containsExactly("70.0", "30.0");
    assertThat(shop.call("value_tiers", "{}").findValuesAsText("net_spend"))
        .containsExactly("140.00", "0.00");
  }

  @Test
  void aSegmentNarrowsTheQuestion() {
    shop.call(
        "create_segment",
        "{'name':'French','condition':{'field':'country','op':'=','value':'France'}}");

    assertThat(shop.call("top_products", "{'segment':'resource(seg-1)'}").findValuesAsText("units"))
        .containsExactly("9");
    assertThat(shop.call("value_tiers", "{'segment':'seg-1'}").findValuesAsText("customers"))
        .containsExactly("1");
  }

  @Test
  void aRefusalSaysHowToPutTheCallRight() {
    assertThatThrownBy(() -> shop.call("sales_summary", "{'period':'autumn'}"))
        .hasMessageContaining("Write it like Q4, 2011-Q4");
    assertThatThrownBy(() -> shop.call("sales_summary", "{'period':'2019'}"))
        .hasMessageContaining("between 2025-06-01 and 2026-01-05");
    assertThatThrownBy(() -> shop.call("top_products", "{'segment':'VIPs'}"))
        .hasMessageContaining("Use an id such as seg-1");
  }

  @Test
  void theBriefingNamesNoCurrencyThatItWasNotGiven() {
    assertThat(new ShopBriefing(shop.shop).text("local").await().indefinitely())
        .isEqualTo(
            "As-of date: 2026-03-10. Currency: not set, so write amounts with no symbol. Time zone: UTC. Orders from 2025-06-01 through 2026-01-05.");
  }
}
