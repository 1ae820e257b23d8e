package dev.pleat.thread;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the events of one atomic append. Its state reflects each event as it is added. */
public final class Draft {
  private final long base;
  private final Instant at;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, String> results = new LinkedHashMap<>();
  private final Set<String> consumed = new HashSet<>();
  private ThreadState state;

  public Draft(ThreadState state, Instant at) {
    this.base = state.position();
    this.state = state;
    this.at = at;
  }

  public void add(Event event) {
    Entry entry = state.next(event, at);
    state = state.after(entry);
    entries.add(entry);
  }

  /** Keeps a whole text under a handle. */
  public void store(String handle, String text) {
    results.put(handle, text);
  }

  /** Takes an input out of the inbox. */
  public void consume(Input input) {
    consumed.add(input.id());
  }

  /** A draft from this state that is never appended, to measure what a change would do. */
  public Draft trial() {
    return new Draft(state, at);
  }

  public ThreadState state() {
    return state;
  }

  /** The position at which the log must end for this to be appended. */
  public long base() {
    return base;
  }

  public List<Entry> entries() {
    return entries;
  }

  public Map<String, String> results() {
    return results;
  }

  public Set<String> consumed() {
    return consumed;
  }
}
