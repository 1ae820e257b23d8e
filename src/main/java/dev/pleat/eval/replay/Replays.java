package dev.pleat.eval.replay;

import dev.pleat.async.Worker;
import dev.pleat.eval.measure.Tokenizer;
import dev.pleat.eval.recording.Recording;
import dev.pleat.eval.recording.RecordingFile;
import dev.pleat.eval.strategy.Strategies;
import dev.pleat.eval.strategy.Strategy;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Replays files of recordings under several strategies, one recording at a time. */
public final class Replays {
  private final List<Strategy> strategies;
  private final Budget budget;
  private final List<ReplayReport.Run> runs = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  private Replays(List<Strategy> strategies, Budget budget) {
    this.strategies = strategies;
    this.budget = budget;
  }

  /**
   * A recording that cannot be replayed becomes one of the report's problems, and the rest go on.
   *
   * @param budget what an agent gets whose file sets none
   * @param progress told of each file as it is begun
   */
  public static Uni<ReplayReport> of(
      List<RecordingFile> files,
      List<Strategy> strategies,
      Budget budget,
      Consumer<RecordingFile> progress) {
    Replays all = new Replays(strategies, budget);
    return inTurn(
            Multi.createFrom().iterable(files),
            file -> {
              progress.accept(file);
              return inTurn(file.entries(), entry -> all.replay(file.set(), entry));
            })
        .map(done -> ReplayReport.of(budget.total(), all.runs, all.problems, all.notes));
  }

  private Uni<Void> replay(String set, RecordingFile.Entry entry) {
    return orProblem(
        entry.place(), Worker.start(() -> replay(set, entry.place(), entry.recording().get())));
  }

  /**
   * The full history goes first, even if it was not asked for: each cost is a share of its cost.
   */
  private Uni<Void> replay(String set, String place, Recording recording) {
    recording.notes().forEach(note -> notes.add(place + ": " + note));
    Copies copies = new Copies(recording);
    Tokenizer tokenizer = Tokenizer.o200k();
    Function<Strategy, Uni<Replayed>> play =
        strategy -> new Playback(recording, copies, tokenizer).under(strategy, budget);
    return play.apply(Strategies.FULL)
        .chain(
            full ->
                inTurn(
                    Multi.createFrom().iterable(strategies),
                    strategy -> {
                      String where = place + ", under " + strategy.name();
                      Uni<Replayed> replay =
                          strategy.name().equals(Strategies.FULL.name())
                              ? Uni.createFrom().item(full)
                              : play.apply(strategy);
                      long fullCost = full.figures().cost();
                      return orProblem(
                          where,
                          replay.invoke(
                              done -> {
                                done.notes().forEach(note -> notes.add(where + ": " + note));
                                runs.add(
                                    new ReplayReport.Run(
                                        set,
                                        recording.name(),
                                        place,
                                        strategy.name(),
                                        fullCost,
                                        done));
                              }));
                    }));
  }

  private Uni<Void> orProblem(String place, Uni<?> work) {
    return work.replaceWithVoid()
        .onFailure(Refusal.class)
        .invoke(refusal -> problems.add(place + ": " + refusal.getMessage()))
        .onFailure(Refusal.class)
        .recoverWithNull();
  }

  private static <T> Uni<Void> inTurn(Multi<T> items, Function<T, Uni<Void>> work) {
    return items.onItem().transformToUniAndConcatenate(work::apply).collect().last();
  }
}
