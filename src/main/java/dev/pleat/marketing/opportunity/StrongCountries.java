package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Smaller markets whose customers spend clearly more than the rest. Spend is compared by its
 * logarithm, so that one large account does not make a market.
 */
final class StrongCountries implements Detector {
  private static final double TIMES_THE_REST = 1.5;
  private static final int MOST_FINDINGS = 3;

  /** Sums over the logarithms of some customers' net spend. */
  private record Sample(long size, double sum, double squares) {
    static final Sample EMPTY = new Sample(0, 0, 0);

    Sample plus(Sample other) {
      return new Sample(size + other.size, sum + other.sum, squares + other.squares);
    }

    Sample minus(Sample other) {
      return new Sample(size - other.size, sum - other.sum, squares - other.squares);
    }

    double mean() {
      return sum / size;
    }

    double varianceOfMean() {
      return Math.max(0, squares / size - mean() * mean()) / (size - 1);
    }

    boolean clearlyAbove(Sample rest) {
      double gap = mean() - rest.mean();
      return gap >= Math.log(TIMES_THE_REST)
          && gap >= CLEAR * Math.sqrt(varianceOfMean() + rest.varianceOfMean());
    }
  }

  @Override
  public List<Finding> detect(Survey survey) {
    Map<String, Sample> countries = survey.shop().read(sql -> countries(sql, survey));
    Sample all = countries.values().stream().reduce(Sample.EMPTY, Sample::plus);
    return countries.entrySet().stream()
        .filter(each -> each.getValue().size() >= FEWEST && each.getValue().size() < all.size() / 2)
        .filter(each -> each.getValue().clearlyAbove(all.minus(each.getValue())))
        .sorted(Comparator.comparingLong(each -> -each.getValue().size()))
        .limit(MOST_FINDINGS)
        .map(each -> finding(survey, each.getKey(), each.getValue(), all.minus(each.getValue())))
        .toList();
  }

  private static Map<String, Sample> countries(Sql sql, Survey survey) throws SQLException {
    Clause query =
        survey
            .segments()
            .select(
                "COALESCE(c.country, t.country), t.net",
                Condition.where(Field.NET_SPEND, Operator.OVER, 0))
            .then("AND COALESCE(c.country, t.country) IS NOT NULL");
    Map<String, Sample> countries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    query.forEach(
        sql,
        row -> {
          double log = Math.log(row.getLong(2) / 1e6);
          countries.merge(row.getString(1), new Sample(1, log, log * log), Sample::plus);
        });
    return countries;
  }

  private static Finding finding(Survey survey, String country, Sample theirs, Sample rest) {
    Condition buyers =
        Condition.all(
            Condition.where(Field.COUNTRY, Operator.IS, country),
            Condition.where(Field.NET_SPEND, Operator.OVER, 0));
    String evidence =
        "The %s buyers in %s have typically spent %s, against %s elsewhere (geometric means)."
            .formatted(
                Survey.count(theirs.size()),
                country,
                survey.money(Math.exp(theirs.mean())),
                survey.money(Math.exp(rest.mean())));
    return survey.project(
        new Survey.Lead(
            "country:" + country.toLowerCase(Locale.ROOT),
            Finding.Kind.HIGH_POTENTIAL,
            "Grow sales in " + country,
            buyers,
            List.of(evidence),
            survey.recentSpend(buyers),
            Survey.AS_LATELY,
            "Send an email for this market with each one's recommended products, and keep a holdout."));
  }
}
