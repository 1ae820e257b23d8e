package dev.pleat.marketing.imports;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pleat.marketing.imports.ImportReport.Problem;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** How far one import has got. The import writes it, and any thread may read it. */
final class Progress {
  private final String id;
  private final Kind kind;
  private final AtomicLong received = new AtomicLong();
  private final AtomicLong rows = new AtomicLong();
  private volatile State state = State.RECEIVING;
  private volatile @Nullable ImportReport report;
  private volatile @Nullable String failure;
  private volatile @Nullable List<Problem> problems;
  private volatile double share;

  /** Where an import is. */
  enum State {
    @JsonProperty("receiving")
    RECEIVING,
    @JsonProperty("reading")
    READING,
    @JsonProperty("done")
    DONE,
    @JsonProperty("failed")
    FAILED
  }

  /**
   * An import at one moment.
   *
   * @param percent of the received file that has been read
   * @param problems the rows that could not be read, if it failed
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Snapshot(
      String id,
      Kind kind,
      State state,
      long bytes,
      long rows,
      long percent,
      @Nullable ImportReport report,
      @Nullable String failure,
      @Nullable List<Problem> problems) {}

  Progress(String id, Kind kind) {
    this.id = id;
    this.kind = kind;
  }

  void received(long bytes) {
    received.set(bytes);
  }

  /** Notes the share of the upload that has been read, from 0 to 1. */
  void read(double done) {
    state = State.READING;
    share = done;
  }

  void rowsRead(long count) {
    rows.lazySet(count);
  }

  void done(ImportReport result) {
    report = result;
    state = State.DONE;
  }

  void failed(String reason, List<Problem> badRows) {
    problems = badRows;
    failure = reason;
    state = State.FAILED;
  }

  boolean running() {
    return state == State.RECEIVING || state == State.READING;
  }

  Snapshot snapshot() {
    State now = state;
    long percent = now == State.DONE ? 100 : (long) (99 * share);
    return new Snapshot(
        id, kind, now, received.get(), rows.get(), percent, report, failure, problems);
  }
}
