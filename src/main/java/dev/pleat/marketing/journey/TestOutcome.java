package dev.pleat.marketing.journey;

import java.util.List;
import java.util.Locale;
import org.hipparchus.distribution.discrete.HypergeometricDistribution;
import org.jspecify.annotations.Nullable;

/**
 * How a test's variants are doing, or did.
 *
 * @param winner the letter of the variant that won, if the evidence was enough
 * @param sent the template that everyone else gets; absent until the test is decided
 */
public record TestOutcome(
    Step.Test.Measure measure,
    List<Variant> variants,
    @Nullable String winner,
    @Nullable String sent,
    String verdict) {
  private static final double SIGNIFICANCE = 0.05;

  /**
   * One variant.
   *
   * @param people those in the sample who were sent it
   * @param responded those of them who did what is measured
   */
  public record Variant(
      String variant, String template, @Nullable String subject, int people, int responded) {
    private double rate() {
      return people == 0 ? 0 : (double) responded / people;
    }
  }

  /**
   * The leader replaces the first variant only if it is clearly better than that one. The first is
   * called the winner only if it is clearly better than every other.
   */
  static TestOutcome decide(Step.Test.Measure measure, List<Variant> variants) {
    Variant first = variants.get(0);
    Variant leader =
        variants.stream().reduce(first, (best, next) -> next.rate() > best.rate() ? next : best);
    List<Variant> rivals =
        leader.equals(first) ? variants.subList(1, variants.size()) : List.of(first);
    double p = rivals.stream().mapToDouble(rival -> pValue(leader, rival)).max().orElseThrow();
    double corrected = Math.min(1, p * (variants.size() - 1));
    String evidence =
        corrected < 0.001 ? "p < 0.001" : String.format(Locale.ROOT, "p = %.3f", corrected);
    if (corrected >= SIGNIFICANCE) {
      return new TestOutcome(
          measure,
          variants,
          null,
          first.template(),
          "Too little evidence for a winner (%s), so everyone else gets the first, a."
              .formatted(evidence));
    }
    return new TestOutcome(
        measure,
        variants,
        leader.variant(),
        leader.template(),
        "Variant %s won (%s), and everyone else gets it.".formatted(leader.variant(), evidence));
  }

  TestOutcome noting(String more) {
    return new TestOutcome(measure, variants, winner, sent, verdict + " " + more);
  }

  /** Fisher's exact test, with the leader's tail doubled because either might have led. */
  private static double pValue(Variant leader, Variant rival) {
    if (leader.people() == 0 || rival.people() == 0) {
      return 1;
    }
    var chance =
        new HypergeometricDistribution(
            leader.people() + rival.people(),
            leader.responded() + rival.responded(),
            leader.people());
    return 2 * chance.upperCumulativeProbability(leader.responded());
  }
}
