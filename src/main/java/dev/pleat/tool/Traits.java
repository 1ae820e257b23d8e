package dev.pleat.tool;

import java.time.Duration;
import java.util.List;

/**
 * How the engine treats a tool.
 *
 * @param repeatable safe to run again after a crash. Any other call goes into the mission log.
 * @param approval a person must agree to each call
 * @param isTransient its view shrinks to a stub once the model has seen it ({@code transient} in an
 *     agent file)
 * @param document its results count against the documents cap
 * @param keep the only fields of a JSON result that the model sees; empty for all of them
 */
public record Traits(
    boolean repeatable,
    boolean approval,
    boolean isTransient,
    boolean document,
    List<String> keep,
    Duration timeout) {

  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  /** A tool that only reads. */
  public static final Traits READS =
      new Traits(true, false, false, false, List.of(), DEFAULT_TIMEOUT);

  /** A tool that changes something. */
  public static final Traits WRITES =
      new Traits(false, false, false, false, List.of(), DEFAULT_TIMEOUT);

  public Traits withApproval() {
    return new Traits(repeatable, true, isTransient, document, keep, timeout);
  }

  public Traits asTransient() {
    return new Traits(repeatable, approval, true, document, keep, timeout);
  }

  /**
   * The former name of {@link #asTransient()}.
   *
   * @deprecated use {@link #asTransient()}
   */
  @Deprecated
  @SuppressWarnings("InlineMeSuggester")
  public Traits asFleeting() {
    return asTransient();
  }

  /**
   * The former name of {@link #isTransient()}.
   *
   * @deprecated use {@link #isTransient()}
   */
  @Deprecated
  @SuppressWarnings("InlineMeSuggester")
  public boolean fleeting() {
    return isTransient;
  }

  public Traits asDocument() {
    return new Traits(repeatable, approval, isTransient, true, keep, timeout);
  }

  public Traits keeping(List<String> fields) {
    return new Traits(repeatable, approval, isTransient, document, fields, timeout);
  }

  public Traits within(Duration time) {
    return new Traits(repeatable, approval, isTransient, document, keep, time);
  }
}
