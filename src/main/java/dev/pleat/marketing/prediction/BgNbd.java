package dev.pleat.marketing.prediction;

import static java.lang.Math.exp;
import static java.lang.Math.log;
import static org.hipparchus.special.Beta.logBeta;
import static org.hipparchus.special.Gamma.logGamma;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The BG/NBD model of Fader, Hardie and Lee (2005), in weeks. A customer buys at a rate drawn from
 * Gamma(r, alpha), and after each repeat purchase leaves with a chance drawn from Beta(a, b).
 */
public record BgNbd(double r, double alpha, double a, double b) {
  private static final double LEAST_DROPOUT = 0.01;

  static BgNbd fit(List<Buyer> buyers) {
    Map<Integer, List<Buyer>> byRepeats =
        buyers.stream().collect(Collectors.groupingBy(Buyer::repeats));
    return of(Likelihood.maximise(p -> of(p).logLikelihood(byRepeats), 1, 10, 1, 5));
  }

  private static BgNbd of(double[] p) {
    return new BgNbd(p[0], p[1], p[2], p[3]);
  }

  private double logLikelihood(Map<Integer, List<Buyer>> byRepeats) {
    double sum = 0;
    for (var group : byRepeats.entrySet()) {
      int x = group.getKey();
      double shared =
          logGamma(r + x) - logGamma(r) + r * log(alpha) + logBeta(a, b + x) - logBeta(a, b);
      for (Buyer buyer : group.getValue()) {
        double odds = logOddsOfLeaving(buyer);
        double either = Math.max(0, odds) + Math.log1p(exp(-Math.abs(odds)));
        sum += shared - (r + x) * log(alpha + buyer.age()) + either;
      }
    }
    return sum;
  }

  private double logOddsOfLeaving(Buyer buyer) {
    int x = buyer.repeats();
    return x == 0
        ? Double.NEGATIVE_INFINITY
        : log(a / (b + x - 1)) + (r + x) * log((alpha + buyer.age()) / (alpha + buyer.recency()));
  }

  /** Whether almost nobody is seen to leave, so that the data cannot settle a and b. */
  public boolean degenerate() {
    return a / (a + b) < LEAST_DROPOUT;
  }

  double probabilityActive(Buyer buyer) {
    return 1 / (1 + exp(logOddsOfLeaving(buyer)));
  }

  /**
   * The purchases to expect in the coming weeks.
   *
   * <p>This sums, over the negative binomial count of chances to buy, how many would be taken
   * before leaving. It equals the paper's hypergeometric form, which is 0/0 where a is 1.
   */
  double expectedPurchases(Buyer buyer, double weeks) {
    int x = buyer.repeats();
    double shape = r + x;
    double z = weeks / (alpha + buyer.age() + weeks);
    double mean = shape * z / (1 - z);
    double logChance = shape * Math.log1p(-z);
    double staying = 1;
    double taken = 0;
    double expected = 0;
    for (int n = 1; n <= 100_000 && (n <= mean + 1 || logChance > -20); n++) {
      logChance += log(z * (shape + n - 1) / n);
      taken += staying;
      staying *= (b + x + n - 1) / (a + b + x + n - 1);
      expected += exp(logChance) * taken;
    }
    return probabilityActive(buyer) * expected;
  }
}
