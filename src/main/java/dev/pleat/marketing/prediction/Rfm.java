package dev.pleat.marketing.prediction;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Scores recency, frequency and net spend from 1 to 5, by fifths. Ties share the lower score. */
public final class Rfm {
  /** Every value tier, from the best. */
  public static final List<String> TIERS =
      List.of("champion", "loyal", "at_risk", "promising", "occasional", "dormant");

  private final ToIntFunction<Buyer> recency;
  private final ToIntFunction<Buyer> frequency;
  private final ToIntFunction<Buyer> monetary;

  record Scores(int recency, int frequency, int monetary) {
    String tier() {
      int band = recency >= 4 ? 0 : recency == 3 ? 1 : 2;
      return TIERS.get(monetary >= 4 ? band : band + 3);
    }
  }

  Rfm(List<Buyer> buyers) {
    recency = scorer(buyers, buyer -> -Math.rint(buyer.weeksSilent() * 7));
    frequency = scorer(buyers, Buyer::repeats);
    monetary = scorer(buyers, Buyer::net);
  }

  Scores of(Buyer buyer) {
    return new Scores(
        recency.applyAsInt(buyer), frequency.applyAsInt(buyer), monetary.applyAsInt(buyer));
  }

  /** Scores a buyer by the fifth of these buyers that their measure falls in. */
  private static ToIntFunction<Buyer> scorer(List<Buyer> buyers, ToDoubleFunction<Buyer> measure) {
    double[] sorted = buyers.stream().mapToDouble(measure).sorted().toArray();
    double[] edges =
        IntStream.rangeClosed(1, 4)
            .mapToDouble(i -> sorted[Math.max(0, sorted.length * i - 1) / 5])
            .toArray();
    return buyer ->
        1 + (int) Arrays.stream(edges).filter(edge -> measure.applyAsDouble(buyer) > edge).count();
  }
}
