package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** The pair of best sellers where buying the first most raises the chance of buying the second. */
record CrossSell(List<BestSeller> products) implements Detector {
  private static final double TIMES_THE_REST = 3;

  /**
   * How many bought the second product, among the buyers of the first and among all other buyers.
   */
  private record Pair(BestSeller first, BestSeller second, long both, long others) {
    double theirs() {
      return (double) both / first.buyers().cardinality();
    }

    double rest() {
      return (double) (second.buyers().cardinality() - both) / (double) Math.max(1, others);
    }

    boolean standsOut() {
      long size = first.buyers().cardinality();
      double pooled = (double) second.buyers().cardinality() / (double) (size + others);
      double error =
          Math.sqrt(pooled * (1 - pooled) * (1.0 / (double) size + 1.0 / (double) others));
      return both >= FEWEST
          && size - both >= FEWEST
          && theirs() >= TIMES_THE_REST * rest()
          && theirs() - rest() >= CLEAR * error;
    }
  }

  @Override
  public List<Finding> detect(Survey survey) {
    long buyers =
        survey.segments().count(Condition.where(Field.ORDERS, Operator.AT_LEAST, 1)).matched();
    List<Pair> pairs = new ArrayList<>();
    for (BestSeller first : products) {
      for (BestSeller second : products) {
        BitSet both = (BitSet) first.buyers().clone();
        both.and(second.buyers());
        pairs.add(
            new Pair(first, second, both.cardinality(), buyers - first.buyers().cardinality()));
      }
    }
    return pairs.stream()
        .filter(Pair::standsOut)
        .max(Comparator.comparingDouble(pair -> pair.theirs() - pair.rest()))
        .map(pair -> finding(survey, pair))
        .stream()
        .toList();
  }

  private static Finding finding(Survey survey, Pair pair) {
    BestSeller first = pair.first();
    BestSeller second = pair.second();
    Condition audience =
        Condition.all(
            first.bought(), Condition.where(Field.PRODUCT, Operator.IS_NOT, second.sku()));
    String evidence =
        "Of the %s customers who bought %s, %s also bought %s, against %s of other buyers."
            .formatted(
                Survey.count(first.buyers().cardinality()),
                first.name(),
                Survey.percent(pair.theirs()),
                second.name(),
                Survey.percent(pair.rest()));
    return survey.project(
        new Survey.Lead(
            "cross-sell:" + first.sku() + ":" + second.sku(),
            Finding.Kind.HIGH_POTENTIAL,
            "Offer “%s” to buyers of “%s”".formatted(second.name(), first.name()),
            audience,
            List.of(evidence),
            survey.recentSpend(audience),
            Survey.AS_LATELY,
            "Send an email that shows product %s with its price and picture, and keep a holdout."
                .formatted(second.sku())),
        second.usualSpend());
  }
}
