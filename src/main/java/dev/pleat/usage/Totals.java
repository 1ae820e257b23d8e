package dev.pleat.usage;

import dev.pleat.model.Usage;
import dev.pleat.thread.Charge;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * What some model calls came to.
 *
 * @param unpricedCalls those of a model with no prices, which add nothing to a cost
 * @param input all prompt tokens, the cached ones among them
 * @param fullHistory what the same work would have taken, had no prompt left anything out
 */
public record Totals(
    long calls,
    long unpricedCalls,
    long input,
    long cached,
    long output,
    BigDecimal cost,
    FullHistory fullHistory) {
  private static final int COST_SCALE = 9;

  /** The columns that {@link #values} fills and {@link #read} takes, in their order. */
  static final List<String> COLUMNS =
      List.of(
          "calls",
          "unpriced_calls",
          "input_tokens",
          "cached_tokens",
          "output_tokens",
          "cost",
          "full_history_input",
          "full_history_cached",
          "full_history_cost");

  /** An estimate. Its output is taken to be the same. */
  public record FullHistory(long input, long cached, BigDecimal cost) {}

  static Totals of(Charge charge) {
    Usage usage = charge.usage();
    Usage full = charge.fullHistory();
    Optional<BigDecimal> cost = charge.prices().cost(usage);
    return new Totals(
        1,
        cost.isPresent() ? 0 : 1,
        usage.input(),
        usage.cached(),
        usage.output(),
        cost.orElse(BigDecimal.ZERO),
        new FullHistory(
            full.input(), full.cached(), charge.prices().cost(full).orElse(BigDecimal.ZERO)));
  }

  static Totals read(ResultSet row) throws SQLException {
    return new Totals(
        row.getLong("calls"),
        row.getLong("unpriced_calls"),
        row.getLong("input_tokens"),
        row.getLong("cached_tokens"),
        row.getLong("output_tokens"),
        money(row.getLong("cost")),
        new FullHistory(
            row.getLong("full_history_input"),
            row.getLong("full_history_cached"),
            money(row.getLong("full_history_cost"))));
  }

  Totals plus(Totals more) {
    FullHistory full = more.fullHistory;
    return new Totals(
        calls + more.calls,
        unpricedCalls + more.unpricedCalls,
        input + more.input,
        cached + more.cached,
        output + more.output,
        cost.add(more.cost),
        new FullHistory(
            fullHistory.input + full.input,
            fullHistory.cached + full.cached,
            fullHistory.cost.add(full.cost)));
  }

  List<Long> values() {
    return List.of(
        calls,
        unpricedCalls,
        input,
        cached,
        output,
        billionths(cost),
        fullHistory.input,
        fullHistory.cached,
        billionths(fullHistory.cost));
  }

  private static BigDecimal money(long billionths) {
    return new BigDecimal(
        BigDecimal.valueOf(billionths, COST_SCALE).stripTrailingZeros().toPlainString());
  }

  private static long billionths(BigDecimal money) {
    return money.setScale(COST_SCALE, RoundingMode.HALF_UP).unscaledValue().longValue();
  }
}
