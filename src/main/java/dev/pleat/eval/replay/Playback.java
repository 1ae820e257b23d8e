package dev.pleat.eval.replay;

import dev.pleat.async.Worker;
import dev.pleat.eval.measure.Meter;
import dev.pleat.eval.measure.Tokenizer;
import dev.pleat.eval.recording.Recording;
import dev.pleat.eval.strategy.Conversation;
import dev.pleat.eval.strategy.Setup;
import dev.pleat.eval.strategy.Strategy;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Plays one recording under one strategy. It is the user and the model: it makes the recorded
 * replies whatever the prompt, and measures each prompt.
 */
final class Playback implements Model {
  private static final Reply SUMMARY =
      Reply.of(Bundled.text("eval/replay-summary.json").strip(), List.of());

  private final Recording recording;
  private final List<Recording.Step> steps;
  private final Copies copies;
  private final Tokenizer tokenizer;
  private final Meter meter;
  private final RecordedTools tools = new RecordedTools();
  private final List<Replayed.BlindStep> blind = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final AtomicInteger cut = new AtomicInteger();
  private long readBack;

  /** The index of the next step, and of the first one after the current turn. */
  private volatile int next;

  private volatile int turnEnd;

  Playback(Recording recording, Copies copies, Tokenizer tokenizer) {
    this.recording = recording;
    this.steps = recording.steps();
    this.copies = copies;
    this.tokenizer = tokenizer;
    this.meter = new Meter(tokenizer);
  }

  /** Fails with a {@link Refusal} if the strategy cannot get through the recording. */
  Uni<Replayed> under(Strategy strategy, Budget budget) {
    Setup setup =
        new Setup(
            agent(budget),
            this,
            this,
            () -> next == turnEnd,
            run -> cut.addAndGet(run.cut() ? 1 : 0));
    return Worker.run(() -> strategy.open(setup))
        .chain(
            conversation ->
                Multi.createFrom()
                    .iterable(recording.turns())
                    .onItem()
                    .transformToUniAndConcatenate(turn -> play(turn, conversation))
                    .collect()
                    .last()
                    .eventually(conversation::close))
        .map(done -> result(strategy));
  }

  @Override
  public String name() {
    return recording.model();
  }

  @Override
  public Multi<Chunk> stream(Prompt prompt) {
    return Multi.createFrom().item(() -> reply(prompt));
  }

  private Uni<Void> play(Recording.Turn turn, Conversation conversation) {
    turnEnd = next + turn.steps().size();
    return say(turn.user(), conversation);
  }

  /** If a limit ends the turn before its recorded end, the user tells the agent to go on. */
  private Uni<Void> say(String text, Conversation conversation) {
    int before = next;
    return conversation
        .say(text, false)
        .chain(
            failure -> {
              if (next == turnEnd) {
                return Uni.createFrom().voidItem();
              }
              String why = failure.orElse("The turn ended without a call of the model.");
              if (next == before) {
                throw Refusal.invalid("Step " + (next + 1) + " was not reached: " + why);
              }
              notes.add(
                  "The user said \"%s\" after step %d. %s"
                      .formatted(Recording.CONTINUE, next, why));
              return say(Recording.CONTINUE, conversation);
            });
  }

  private synchronized Reply reply(Prompt prompt) {
    if (next == turnEnd) {
      throw new ModelFailure(ModelFailure.Kind.PERMANENT, "The recording has no such call.");
    }
    Meter.Call call = meter.count(prompt);
    if (prompt.purpose() == Prompt.Purpose.SUMMARY) {
      return SUMMARY;
    }
    int index = next;
    next = index + 1;
    List<Copies.Piece> missing = copies.missing(index, prompt);
    if (!missing.isEmpty()) {
      blind.add(Replayed.BlindStep.of(index + 1, missing));
      readBack += Meter.resent(call.tokens());
      readBack +=
          missing.stream().map(Copies.Piece::source).distinct().mapToInt(tokenizer::count).sum();
    }
    Recording.Step step = steps.get(index);
    tools.expect(step);
    Usage usage = new Usage(call.tokens(), call.cached(), 0, tokenizer.count(step.reply()));
    return new Reply(step.reply().text(), step.reply().calls(), null, false, usage);
  }

  /** The agent of a file that gives only instructions and tools, without its step limit. */
  private Agent agent(Budget budget) {
    Map<String, Tool> all = tools.of(recording.tools());
    Phase only = new Phase(Agent.ONLY_PHASE, "", "", List.copyOf(all.keySet()), List.of());
    return new Agent(
        "recording",
        "",
        recording.system(),
        only.name(),
        List.of(only),
        all,
        List.of(),
        List.of(),
        Optional.empty(),
        new Policy(budget, Policy.DEFAULT.history(), Integer.MAX_VALUE));
  }

  private synchronized Replayed result(Strategy strategy) {
    if (tools.notRun() > 0) {
      notes.add(
          "Calls that were not run, so their recorded results were not shown: %d. Pleat does not run a call that breaks its schema, or too many from one reply."
              .formatted(tools.notRun()));
    }
    Figures figures =
        new Figures(
            steps.size(),
            meter.cacheAdjusted(),
            readBack,
            copies.copyingSteps(),
            blind.size(),
            steps.stream().mapToInt(step -> step.results().size()).sum(),
            strategy.reportsCuts() ? Long.valueOf(cut.get()) : null,
            meter.peak());
    return new Replayed(figures, List.copyOf(blind), meter.calls(), List.copyOf(notes));
  }
}
