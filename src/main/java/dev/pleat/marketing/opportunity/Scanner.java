package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the detectors: after an import, on a schedule and on demand. Replicas claim a due scan in
 * the database, so one of them runs it. A claim that is never finished lapses.
 */
public record Scanner(Shop shop, Segments segments, Predictions predictions, Duration interval) {
  private static final Duration CLAIM = Duration.ofMinutes(10);
  private static final String DUE = "(basis <> ? OR finished_at <= ?) AND claimed_until <= ?";

  /** Scans if there has been an import or the interval has passed, and says whether it did. */
  public synchronized boolean scanIfDue() {
    boolean claimed = claim();
    if (claimed) {
      scanNow();
    }
    return claimed;
  }

  /**
   * Scans now unless the findings already cover every import. It does not wait for a scan that
   * another replica has claimed.
   */
  public synchronized void catchUp() {
    Clause current =
        Clause.of("SELECT 1 FROM opportunity_scans WHERE basis = ?", basis(shop.status()));
    if (shop.read(current::number) == 0) {
      scanNow();
    }
  }

  private boolean claim() {
    long now = shop.clock().instant().getEpochSecond();
    Clause due = Clause.of(DUE, basis(shop.status()), now - interval.toSeconds(), now);
    // Looking first keeps an idle server from writing.
    if (shop.read(due.between("SELECT 1 FROM opportunity_scans WHERE ", "")::number) == 0) {
      return false;
    }
    Clause claim =
        Clause.of("UPDATE opportunity_scans SET claimed_until = ? WHERE", now + CLAIM.toSeconds())
            .then(due);
    return shop.database()
            .write(Segments.WRITE_KEY, sql -> sql.update(claim.text(), claim.values().toArray()))
        == 1;
  }

  /** Scans, due or not. */
  public synchronized void scanNow() {
    ShopStatus status = shop.status();
    predictions.refresh();
    Survey survey = new Survey(shop, status, segments);
    List<BestSeller> bestSellers = BestSeller.all(survey);
    List<Finding> findings =
        Stream.of(
                new LapsedVips(),
                new SilentSubscribers(),
                new RisingCustomers(),
                new StrongCountries(),
                new WeakCampaigns(),
                new CrossSell(bestSellers),
                new Replenishment(bestSellers),
                new SalesDrop())
            .flatMap(detector -> detector.detect(survey).stream())
            .toList();
    shop.database()
        .write(
            Segments.WRITE_KEY,
            sql -> {
              new Opportunities(shop).replace(sql, findings);
              return sql.update(
                  "UPDATE opportunity_scans SET basis = ?, finished_at = ?, claimed_until = 0",
                  basis(status),
                  shop.clock().instant().getEpochSecond());
            });
  }

  private static String basis(ShopStatus status) {
    return status.version() + " " + status.asOf() + " " + status.currency();
  }
}
