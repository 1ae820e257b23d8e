package dev.pleat.marketing.prediction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PredictionsTest {
  private final Database database = Databases.fresh(Dialect.SQLITE);

  @AfterEach
  void close() {
    database.close();
  }

  /** Fader, Hardie and Lee's figures for their CDNOW sample. */
  @Test
  void theFitToCdnowIsThePublishedOne() throws IOException {
    // The authors count the few orders with no price as purchases, and Pleat does not.
    String sample =
        Files.readString(SharedData.file("cdnow/cdnow_sample.csv"))
            .replaceAll("(?m),0(\\.00?)?$", ",0.0001");
    TestShop cdnow = TestShop.on(database, "1997-10-01");
    cdnow.load(Kind.ORDERS, sample);

    Models models = cdnow.predictions.models();
    BgNbd purchases = models.purchases();
    GammaGamma value = models.value();

    assertThat(new double[] {purchases.r(), purchases.alpha(), purchases.a(), purchases.b()})
        .containsExactly(new double[] {0.243, 4.414, 0.793, 2.426}, within(0.001));
    assertThat(new double[] {value.p(), value.q(), value.gamma()})
        .containsExactly(new double[] {6.25, 3.74, 15.44}, within(0.01));
    assertThat(purchases.expectedPurchases(new Buyer(1, 2, 30.43, 38.86, 0, 0), 39))
        .isCloseTo(1.226, within(0.001));
    assertThat(models.caveat()).isNull();
  }

  @Test
  void thePublishedParametersGiveThePublishedForecast() {
    BgNbd model = new BgNbd(0.242594, 4.413603, 0.792919, 2.425895);

    assertThat(model.expectedPurchases(new Buyer(1, 2, 30.43, 38.86, 0, 0), 39))
        .isCloseTo(1.226, within(0.001));
  }

  @Test
  void aForecastHoldsWhereTheClosedFormBreaksDown() {
    Buyer daily = new Buyer(1, 700, 100, 100, 0, 0);

    assertThat(new BgNbd(1, 10, 1e-9, 5).expectedPurchases(daily, 52))
        .isCloseTo(701 * 52 / 110.0, within(0.01));
    assertThat(new BgNbd(1, 10, 1, 5).expectedPurchases(daily, 52))
        .isCloseTo(new BgNbd(1, 10, 1.0001, 5).expectedPurchases(daily, 52), within(0.01));
  }

  @Test
  void aCustomerIsRecommendedWhatSimilarBuyersBoughtAndNothingThatTheyHave() {
    TestShop shop = TestShop.on(database);
    StringBuilder orders = new StringBuilder("Order,Date,Customer ID,Product,Quantity,Price\n");
    Map.of(
            "a",
            "Tea Pot",
            "b",
            "Tea Pot",
            "c",
            "Tea",
            "d",
            "Beans Grinder",
            "e",
            "Beans Grinder",
            "f",
            "Beans",
            "g",
            "Beans")
        .forEach(
            (who, basket) ->
                Stream.of(basket.split(" "))
                    .forEach(
                        product ->
                            orders.append(
                                "%s,2026-01-01,%s,%s,1,5\n".formatted(who, who, product))));
    shop.load(Kind.ORDERS, orders + "old,2024-01-01,a,Discontinued,1,5\n");
    shop.load(Kind.CUSTOMERS, "ID\nnew");

    assertThat(recommended(shop, "c")).containsExactly("Pot", "Beans", "Grinder");
    assertThat(recommended(shop, "f")).containsExactly("Grinder", "Tea", "Pot");
    assertThat(recommended(shop, "new")).startsWith("Beans", "Tea");
    assertThat(shop.predictions.models().caveat()).startsWith("There are no forecasts");
    assertThat(shop.profile("new").variables("").keySet())
        .isEqualTo(shop.profile("a").variables("").keySet());
  }

  private static List<String> recommended(TestShop shop, String customer) {
    return shop.profile(customer).recommendations().stream().map(Product::name).toList();
  }
}
