package dev.pleat.agent.loop;

import dev.pleat.async.Signal;
import dev.pleat.context.Tokens;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prices;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.Usage;
import dev.pleat.thread.Draft;
import dev.pleat.thread.Event;
import dev.pleat.thread.Regions;
import dev.pleat.thread.Spend;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * One try at a reply, which ends in exactly one of three ways.
 *
 * @param reply present if it succeeded
 * @param failure present if it failed; with neither, it was cancelled
 * @param partial the text that had arrived
 * @param reasoning the readable reasoning that came before the answer began
 */
record Attempt(
    @Nullable Reply reply,
    @Nullable ModelFailure failure,
    String partial,
    String reasoning,
    Spend spend) {
  private static final Logger LOG = Logger.getLogger(Attempt.class);

  /** A server that ignores the reply's token limit must not fill the heap. */
  private static final int MOST_CHARS_PER_TOKEN = 40;

  /** Logs the start of an attempt. */
  static void start(
      Draft draft, String prefix, PricedModel model, Regions tokens, @Nullable Prompt aside) {
    ThreadState state = draft.state();
    int call = state.counts().calls() + 1;
    long fullHistory =
        state.phasePrompt().instructions().tokens()
            + state.phasePrompt().toolTokens()
            + state.counts().historyTokens();
    draft.add(
        new Event.CallStarted(
            call, "reply-" + prefix + call, model.model().name(), tokens, fullHistory, aside));
  }

  /** Makes the attempt. Never fails. */
  static Uni<Attempt> make(
      PricedModel model,
      Prompt prompt,
      Duration timeout,
      Duration silence,
      Signal cancel,
      boolean mayBeEmpty,
      Consumer<Chunk> onPiece) {
    Progress progress =
        new Progress(
            model.prices(), (long) prompt.maxReplyTokens() * MOST_CHARS_PER_TOKEN, onPiece);
    Uni<Attempt> streamed =
        Multi.createFrom()
            .deferred(() -> model.model().stream(prompt, silence))
            .invoke(progress::heard)
            .collect()
            .last()
            .ifNoItem()
            .after(timeout)
            .failWith(
                () ->
                    temporary(
                        "The model did not finish its reply within "
                            + timeout.toSeconds()
                            + " seconds."))
            .map(last -> progress.ended(checked(last, mayBeEmpty), null))
            .onFailure()
            .recoverWithItem(failure -> progress.ended(null, known(failure)));
    return cancel.race(streamed, () -> progress.ended(null, null));
  }

  /**
   * What the provider will bill. Where it gave no count, as when the user stops a reply, this is an
   * estimate. It is empty if the model failed before it wrote anything.
   */
  Optional<Usage> billed(int promptTokens) {
    if (spend.usage() != null || (failure != null && spend.firstTokenMillis() == null)) {
      return Optional.ofNullable(spend.usage());
    }
    String written = reply == null ? partial : reply.text() + Json.write(reply.calls());
    return Optional.of(new Usage(promptTokens, 0, 0, Tokens.estimate(reasoning + written)));
  }

  private static Reply checked(@Nullable Chunk last, boolean mayBeEmpty) {
    if (!(last instanceof Reply reply)) {
      throw temporary("The model's reply was cut short.");
    }
    if (reply.text().isBlank() && reply.calls().isEmpty() && !reply.truncated() && !mayBeEmpty) {
      throw temporary("The model's reply was empty.");
    }
    return reply;
  }

  private static ModelFailure temporary(String message) {
    return new ModelFailure(ModelFailure.Kind.TEMPORARY, message);
  }

  private static ModelFailure known(Throwable failure) {
    if (failure instanceof ModelFailure known) {
      return known;
    }
    LOG.error("The model's adapter failed", failure);
    return new ModelFailure(
        ModelFailure.Kind.PERMANENT,
        "The model's adapter failed; the server's log has the details.");
  }

  /**
   * What has arrived. Text that arrives after the attempt ended is dropped, so that clients see
   * what is logged.
   */
  private static final class Progress {
    private final long began = System.nanoTime();
    private final StringBuilder text = new StringBuilder();
    private final StringBuilder reasoning = new StringBuilder();
    private final Prices prices;
    private final long mostChars;
    private final Consumer<Chunk> onPiece;
    private @Nullable Long firstToken;
    private @Nullable Usage usage;
    private long chars;
    private boolean answering;
    private boolean over;

    Progress(Prices prices, long mostChars, Consumer<Chunk> onPiece) {
      this.prices = prices;
      this.mostChars = mostChars;
      this.onPiece = onPiece;
    }

    synchronized void heard(Chunk chunk) {
      if (firstToken == null) {
        firstToken = millis();
      }
      if (over) {
        return;
      }
      if (chunk instanceof Reply reply) {
        usage = reply.usage();
      } else if (chunk instanceof Chunk.Text piece && !piece.text().isEmpty()) {
        answering = true;
        text.append(piece.text());
        pass(piece, piece.text());
      } else if (chunk instanceof Chunk.Arguments piece) {
        answering = true;
        pass(piece, piece.text());
      } else if (chunk instanceof Chunk.Reasoning piece && !answering) {
        reasoning.append(piece.text());
        pass(piece, piece.text());
      }
    }

    private void pass(Chunk piece, String content) {
      chars += content.length();
      if (chars > mostChars) {
        throw new ModelFailure(
            ModelFailure.Kind.PERMANENT, "The model's reply ran far past its token limit.");
      }
      onPiece.accept(piece);
    }

    synchronized Attempt ended(@Nullable Reply reply, @Nullable ModelFailure failure) {
      over = true;
      BigDecimal cost = usage == null ? null : prices.cost(usage).orElse(null);
      return new Attempt(
          reply,
          failure,
          text.toString(),
          reasoning.toString(),
          new Spend(usage, cost, millis(), firstToken));
    }

    private long millis() {
      return Duration.ofNanos(System.nanoTime() - began).toMillis();
    }
  }
}
