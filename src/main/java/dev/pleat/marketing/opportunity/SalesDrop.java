package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;

/**
 * Sales in the last four weeks that are clearly below the four before. Each day is compared with
 * the same weekday, so that neither the weekly rhythm nor one large order makes a drop.
 */
final class SalesDrop implements Detector {
  private static final int DAYS = 28;
  private static final int YEAR = 364;
  private static final double LEAST_FALL = 0.15;

  /** The net sales of two spans of {@link #DAYS} days, one after the other. */
  private record Change(double before, double after, double ofNobody, double standardError) {
    double fall() {
      return (before - after) / before;
    }
  }

  @Override
  public List<Finding> detect(Survey survey) {
    return change(survey, 0)
        .filter(
            change ->
                change.fall() >= LEAST_FALL
                    && change.before() - change.after() >= CLEAR * change.standardError())
        .flatMap(change -> finding(survey, change))
        .stream()
        .toList();
  }

  /** The change up to so many days before the end of the data, if there were sales throughout. */
  private static Optional<Change> change(Survey survey, int daysAgo) {
    ShopStatus shop = survey.status();
    LocalDate start = shop.horizon().minusDays(daysAgo + 2L * DAYS - 1);
    if (shop.firstOrder() == null || start.isBefore(shop.firstOrder())) {
      return Optional.empty();
    }
    double[] sales = new double[2 * DAYS];
    double[] ofNobody = {0};
    Clause orders =
        Clause.of(
            "SELECT placed_at, net, customer_id FROM orders WHERE placed_at >= ? AND placed_at < ?",
            shop.startOf(start),
            survey.daysBeforeEnd(daysAgo));
    survey
        .shop()
        .read(
            sql -> {
              orders.forEach(
                  sql,
                  row -> {
                    int day = (int) ChronoUnit.DAYS.between(start, shop.dayOf(row.getLong(1)));
                    double net = Survey.units(row.getLong(2));
                    sales[day] += net;
                    if (row.getLong(3) == 0) {
                      ofNobody[0] += day < DAYS ? net : -net;
                    }
                  });
              return true;
            });
    double before = Arrays.stream(sales, 0, DAYS).sum();
    double variance =
        StatUtils.variance(
            IntStream.range(0, DAYS).mapToDouble(day -> sales[day] - sales[day + DAYS]).toArray());
    return before <= 0
        ? Optional.empty()
        : Optional.of(
            new Change(
                before,
                Arrays.stream(sales, DAYS, 2 * DAYS).sum(),
                ofNobody[0],
                Math.sqrt(variance * DAYS)));
  }

  private static Optional<Finding> finding(Survey survey, Change change) {
    Condition absent =
        Condition.all(
            Condition.where(
                Field.DAYS_SINCE_LAST_PURCHASE, Operator.OVER, DAYS + survey.staleDays()),
            Condition.where(
                Field.DAYS_SINCE_LAST_PURCHASE, Operator.AT_MOST, 2 * DAYS + survey.staleDays()));
    long found = survey.segments().count(absent).matched();
    if (found < FEWEST) {
      return Optional.empty();
    }
    List<String> evidence = new ArrayList<>();
    evidence.add(
        "Net sales in the %d days to %s were %s, which is %s below the %s of the %d days before."
            .formatted(
                DAYS,
                survey.status().horizon(),
                survey.money(change.after()),
                Survey.percent(change.fall()),
                survey.money(change.before()),
                DAYS));
    if (change.ofNobody() > 0) {
      evidence.add(
          "Orders with no customer fell by %s, and no campaign reaches those buyers."
              .formatted(survey.money(change.ofNobody())));
    }
    evidence.add(
        change(survey, YEAR)
            .map(
                then ->
                    "A year earlier, the same weeks were %s %s."
                        .formatted(
                            Survey.percent(Math.abs(then.fall())),
                            then.fall() > 0 ? "down too, so this may be the season" : "up"))
            .orElse("There is no earlier year to show whether this is the season."));
    evidence.add(
        "%s customers who bought shortly before the drop have not bought since."
            .formatted(Survey.count(found)));
    return Optional.of(
        survey.project(
            new Survey.Lead(
                "sales-drop",
                Finding.Kind.UNDER_ENGAGED,
                "Answer the drop in sales",
                absent,
                evidence,
                survey.recentSpend(absent),
                Survey.AS_LATELY,
                "Send an email with each one's recommended products, and keep a holdout.")));
  }
}
