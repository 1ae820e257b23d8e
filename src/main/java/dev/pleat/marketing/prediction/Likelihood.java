package dev.pleat.marketing.prediction;

import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.hipparchus.optim.InitialGuess;
import org.hipparchus.optim.MaxEval;
import org.hipparchus.optim.SimpleValueChecker;
import org.hipparchus.optim.nonlinear.scalar.GoalType;
import org.hipparchus.optim.nonlinear.scalar.MultivariateFunctionMappingAdapter;
import org.hipparchus.optim.nonlinear.scalar.ObjectiveFunction;
import org.hipparchus.optim.nonlinear.scalar.noderiv.NelderMeadSimplex;
import org.hipparchus.optim.nonlinear.scalar.noderiv.SimplexOptimizer;
import org.hipparchus.util.MathArrays;

/** Maximum likelihood for positive parameters, kept within bounds so that every fit ends. */
final class Likelihood {
  private static final double REACH = Math.log(1_000);
  private static final int MOST_STEPS = 1_000;

  private Likelihood() {}

  /** The best parameters within a factor of a thousand of the first guess. */
  static double[] maximise(ToDoubleFunction<double[]> logLikelihood, double... guess) {
    int size = guess.length;
    var bounded =
        new MultivariateFunctionMappingAdapter(
            logs -> logLikelihood.applyAsDouble(scaled(guess, logs)),
            DoubleStream.generate(() -> -REACH).limit(size).toArray(),
            DoubleStream.generate(() -> REACH).limit(size).toArray());
    double[] best =
        new SimplexOptimizer(new SimpleValueChecker(1e-12, 1e-12, MOST_STEPS))
            .optimize(
                MaxEval.unlimited(),
                new ObjectiveFunction(bounded),
                GoalType.MAXIMIZE,
                new InitialGuess(new double[size]),
                new NelderMeadSimplex(size, 0.2))
            .getPoint();
    return scaled(guess, bounded.unboundedToBounded(best));
  }

  private static double[] scaled(double[] guess, double[] logs) {
    return MathArrays.ebeMultiply(guess, DoubleStream.of(logs).map(Math::exp).toArray());
  }
}
