package dev.pleat.marketing.campaign;

import org.hipparchus.distribution.continuous.TDistribution;
import org.jspecify.annotations.Nullable;

/**
 * How much more a person spent for having been in a campaign and not in its holdout.
 *
 * @param perPerson the difference in mean net spend
 * @param low the lower end of Welch's 95% interval, absent where there is too little to go on
 */
public record Lift(
    Group treated,
    Group holdout,
    double perPerson,
    @Nullable Double low,
    @Nullable Double high,
    String verdict) {

  static final String TOO_SMALL = "too small to tell";

  /** Spend is mostly zeros with a long tail, so a mean settles slowly. */
  static final int FEWEST_PEOPLE = 50;

  private static final int FEWEST_BUYERS = 10;

  /**
   * One side of the comparison.
   *
   * @param deviation the sample standard deviation of net spend, over buyers and others alike
   */
  public record Group(long people, long buyers, double spend, double deviation) {
    double mean() {
      return people == 0 ? 0 : spend / people;
    }

    private double varianceOfMean() {
      return deviation * deviation / people;
    }
  }

  static Lift of(Group treated, Group holdout) {
    double lift = treated.mean() - holdout.mean();
    double variance = treated.varianceOfMean() + holdout.varianceOfMean();
    if (Math.min(treated.people(), holdout.people()) < FEWEST_PEOPLE
        || treated.buyers() + holdout.buyers() < FEWEST_BUYERS
        || variance == 0) {
      return new Lift(treated, holdout, rounded(lift), null, null, TOO_SMALL);
    }
    double freedom =
        variance
            * variance
            / (Math.pow(treated.varianceOfMean(), 2) / (treated.people() - 1)
                + Math.pow(holdout.varianceOfMean(), 2) / (holdout.people() - 1));
    double margin =
        new TDistribution(freedom).inverseCumulativeProbability(0.975) * Math.sqrt(variance);
    String verdict =
        Math.abs(lift) <= margin
            ? "no clear difference"
            : lift > 0 ? "raised spend" : "lowered spend";
    return new Lift(
        treated, holdout, rounded(lift), rounded(lift - margin), rounded(lift + margin), verdict);
  }

  /** Whether the interval leaves out zero. */
  boolean excludesZero() {
    return low != null && high != null && (low > 0 || high < 0);
  }

  private static double rounded(double amount) {
    return Math.round(amount * 1000) / 1000.0;
  }
}
