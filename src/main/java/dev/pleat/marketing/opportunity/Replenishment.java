package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The best seller that is most often bought again, and those of its buyers whose next purchase is
 * due.
 */
record Replenishment(List<BestSeller> products) implements Detector {
  private static final double LEAST_SHARE = 0.3;
  private static final int DUE_DAYS = 30;

  @Override
  public List<Finding> detect(Survey survey) {
    return products.stream()
        .filter(Replenishment::isBoughtAgain)
        .max(Comparator.comparingDouble(Replenishment::share))
        .flatMap(product -> finding(survey, product))
        .stream()
        .toList();
  }

  private static double share(BestSeller product) {
    return (double) product.again() / (double) product.early();
  }

  private static boolean isBoughtAgain(BestSeller product) {
    return product.again() >= FEWEST
        && share(product) - LEAST_SHARE
            >= CLEAR * Math.sqrt(LEAST_SHARE * (1 - LEAST_SHARE) / (double) product.early());
  }

  private static Optional<Finding> finding(Survey survey, BestSeller product) {
    Condition due =
        Condition.all(
            product.bought(),
            Condition.where(Field.DAYS_OVERDUE, Operator.AT_LEAST, survey.staleDays()),
            Condition.where(Field.DAYS_OVERDUE, Operator.AT_MOST, DUE_DAYS + survey.staleDays()));
    long found = survey.segments().count(due).matched();
    if (found < FEWEST) {
      return Optional.empty();
    }
    List<String> evidence =
        List.of(
            "Of the %s customers who first bought %s over %d days ago, %s have bought it again."
                .formatted(
                    Survey.count(product.early()),
                    product.name(),
                    Survey.DAYS,
                    Survey.percent(share(product))),
            "%s of its buyers are up to %d days past their own usual gap between purchases."
                .formatted(Survey.count(found), DUE_DAYS));
    return Optional.of(
        survey.project(
            new Survey.Lead(
                "replenish:" + product.sku(),
                Finding.Kind.HIGH_POTENTIAL,
                "Remind buyers of “%s” to restock".formatted(product.name()),
                due,
                evidence,
                survey.recentSpend(due),
                Survey.AS_LATELY,
                "Send a reminder that shows product %s, and keep a holdout."
                    .formatted(product.sku())),
            product.usualSpend()));
  }
}
