package dev.pleat.marketing.prediction;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Scores recency, frequency and net spend from 1 to 5, by fifths. Ties share the lower score. */
final class Rfm {
  private final ToIntFunction<Buyer> recency;
  private final ToIntFunction<Buyer> frequency;
  private final ToIntFunction<Buyer> monetary;

  record Scores(int recency, int frequency, int monetary) {
    String tier() {
      if (monetary >= 4) {
        return recency >= 4 ? "champion" : recency == 3 ? "loyal" : "at_risk";
      }
      if (recency >= 4) {
        return "promising";
      }
      return recency == 3 ? "occasional" : "dormant";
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
