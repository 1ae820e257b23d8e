package dev.pleat.eval.measure;

import dev.pleat.model.Prompt;
import java.util.ArrayList;
import java.util.List;

/** Counts the prompts of one conversation. */
public final class Meter {
  private final Tokenizer tokenizer;
  private final PrefixCache cache = new PrefixCache();
  private final List<Call> calls = new ArrayList<>();

  public Meter(Tokenizer tokenizer) {
    this.tokenizer = tokenizer;
  }

  /**
   * One model call.
   *
   * @param cached how many of its tokens an earlier call's prompt also began with
   */
  public record Call(Prompt.Purpose purpose, int tokens, int cached) {}

  public synchronized Call count(Prompt prompt) {
    Call call =
        new Call(prompt.purpose(), tokenizer.count(prompt), cache.read(tokenizer.parts(prompt)));
    calls.add(call);
    return call;
  }

  public synchronized List<Call> calls() {
    return List.copyOf(calls);
  }

  public long total() {
    return calls().stream().mapToLong(Call::tokens).sum();
  }

  public int peak() {
    return calls().stream().mapToInt(Call::tokens).max().orElse(0);
  }

  /** The total, with cached tokens at a tenth. */
  public long cacheAdjusted() {
    return total() - calls().stream().mapToLong(Call::cached).sum() * 9 / 10;
  }

  /** What it would cost to send a prompt of this size a second time. */
  public static int resent(int tokens) {
    return tokens < PrefixCache.SHORTEST ? tokens : tokens / 10;
  }
}
