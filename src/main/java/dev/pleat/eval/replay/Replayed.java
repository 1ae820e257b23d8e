package dev.pleat.eval.replay;

import dev.pleat.eval.measure.Meter;
import java.util.List;

/**
 * How one recording went under one strategy.
 *
 * @param calls every model call, summaries included
 * @param notes where the replay departed from the recording
 */
public record Replayed(
    Figures figures, List<BlindStep> blindSteps, List<Meter.Call> calls, List<String> notes) {

  /** A step, by its number from 1, and what its prompt lacked. */
  public record BlindStep(int step, List<Missing> missing) {
    static BlindStep of(int step, List<Copies.Piece> pieces) {
      return new BlindStep(
          step,
          pieces.stream()
              .map(piece -> new Missing(piece.text(), piece.source().tool(), piece.sourceStep()))
              .toList());
    }
  }

  /** A copied piece of text, with the tool and the step of the latest result that held it. */
  public record Missing(String text, String tool, int step) {}
}
