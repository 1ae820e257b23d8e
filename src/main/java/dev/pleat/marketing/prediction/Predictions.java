package dev.pleat.marketing.prediction;

import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Batch;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Database;
import dev.pleat.sql.Sql;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Keeps the tables that are derived per customer in step with the orders. */
@Singleton
public record Predictions(Shop shop) {
  /** Forecasts look a year past the end of the data. */
  private static final double WEEKS_AHEAD = 365 / 7.0;

  private static final int LARGEST_SAMPLE = 20_000;

  /**
   * Recomputes totals, scores, forecasts and recommendations, if the orders in view have changed.
   */
  public void refresh() {
    shop.refreshTotals();
    PurchaseCycles.refresh(shop);
    shop.keepFresh("predictions", Predictions::fit);
    shop.keepFresh("recommendations", (sql, status) -> Recommender.learn(sql, status)::store);
  }

  /** The models as they were fitted. */
  public Models models() {
    refresh();
    String report = shop.read(sql -> sql.texts("SELECT report FROM prediction_models")).get(0);
    return Json.read(report, Models.class);
  }

  private static Database.Change fit(Sql reading, ShopStatus status) throws SQLException {
    List<Buyer> sample = sample(reading, status);
    Models models = Models.fit(sample);
    return sql -> predict(sql, status, sample, models);
  }

  private static void predict(Sql sql, ShopStatus status, List<Buyer> sample, Models models)
      throws SQLException {
    sql.update("DELETE FROM prediction_models");
    sql.update("INSERT INTO prediction_models VALUES (?)", Json.write(models));
    sql.update("DELETE FROM predictions");
    if (sample.isEmpty()) {
      return;
    }
    Rfm rfm = new Rfm(sample);
    try (Batch batch = new Batch(sql, "INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
      Buyers.forEach(sql, status, buyer -> store(batch, buyer, rfm.of(buyer), models));
      batch.flush();
    }
  }

  /** An even, repeatable sample, so that a fit costs the same however large the shop is. */
  private static List<Buyer> sample(Sql sql, ShopStatus status) throws SQLException {
    double share = (double) LARGEST_SAMPLE / sql.number("SELECT COUNT(*) FROM customer_totals");
    Random random = new Random(0);
    List<Buyer> sample = new ArrayList<>();
    Buyers.forEach(
        sql,
        status,
        buyer -> {
          if (random.nextDouble() < share) {
            sample.add(buyer);
          }
        });
    return sample;
  }

  private static void store(Batch batch, Buyer buyer, Rfm.Scores scores, Models models)
      throws SQLException {
    BgNbd purchases = models.purchases();
    GammaGamma value = models.value();
    Double active = null;
    Double expected = null;
    Long worth = null;
    if (purchases != null && value != null) {
      double count = purchases.expectedPurchases(buyer, WEEKS_AHEAD);
      active = thousandths(purchases.probabilityActive(buyer));
      expected = thousandths(count);
      worth = Math.round(count * value.expectedValue(buyer) * 1e6);
    }
    batch.add(
        buyer.id(),
        scores.recency(),
        scores.frequency(),
        scores.monetary(),
        scores.tier(),
        active,
        expected,
        worth);
  }

  private static double thousandths(double value) {
    return Math.rint(value * 1_000) / 1_000;
  }
}
