package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The root tier of memory, which lasts as long as the thread and survives every fold.
 *
 * @param phase the last phase in the mission log, where the next turn starts
 * @param mission what has been done, oldest first. Code writes it, never a model.
 * @param manifest the thread's resources, the most recently used last
 */
public record Root(
    String phase,
    @JsonProperty("artifacts") List<Note> notes,
    List<String> mission,
    List<Pointer> manifest,
    Constraints constraints) {

  public static final int MANIFEST_SIZE = 100;
  private static final int MISSION_LINES = 60;
  private static final String ANSWERED = "Answered request ";
  static final Root EMPTY = new Root("", List.of(), List.of(), List.of(), Constraints.NONE);

  /** The artifacts as they would be after a handoff. A key used again replaces its note. */
  public List<Note> notesWith(List<Note> added, List<String> retired) {
    Map<String, Note> byKey = new LinkedHashMap<>();
    notes.forEach(note -> byKey.put(note.key(), note));
    retired.forEach(byKey::remove);
    added.forEach(note -> byKey.put(note.key(), note));
    return List.copyOf(byKey.values());
  }

  /** Whether the mission log is as it was, but for more answered requests after the last one. */
  public boolean hasOnlyAnsweredSince(List<String> earlier) {
    return mission.equals(earlier)
        || Stream.concat(
                Lists.last(earlier, 1).stream(),
                mission.stream().filter(line -> !earlier.contains(line)))
            .allMatch(line -> line.startsWith(ANSWERED));
  }

  Root after(Entry entry, @Nullable Turn turn) {
    Event event = entry.event();
    if (entry.innermost() instanceof Event.ToolFinished finished) {
      return new Root(
          phase, notes, logged(finished.mission()), touched(finished.pointers()), constraints);
    }
    if (event instanceof Event.TurnStarted started) {
      return new Root(started.phase(), notes, mission, manifest, constraints);
    }
    if (event instanceof Event.Folded fold) {
      String line = "Finished phase " + fold.from() + "; moved to " + fold.to();
      return new Root(
          fold.to(), notesWith(fold.notes(), fold.retired()), logged(line), manifest, constraints);
    }
    if (event instanceof Event.ConstraintsChanged changed) {
      return new Root(phase, notes, mission, manifest, changed.constraints());
    }
    // A turn of talk alone is all in the transcript, and a line for it would void the prompt cache.
    if (event instanceof Event.TurnEnded ended && turn != null && turn.tally().usedTools()) {
      String how = ended.ending() == Event.Ending.ANSWERED ? ANSWERED : "Left unfinished request ";
      String line = how + turn.number() + ": " + turn.request();
      return new Root(phase, notes, logged(line), manifest, constraints);
    }
    return this;
  }

  private List<String> logged(@Nullable String line) {
    return line == null ? mission : Lists.last(Lists.plus(mission, line), MISSION_LINES);
  }

  private List<Pointer> touched(List<Pointer> used) {
    Map<String, Pointer> byId = new LinkedHashMap<>();
    for (Pointer pointer : Stream.concat(manifest.stream(), used.stream()).toList()) {
      byId.remove(pointer.id());
      byId.put(pointer.id(), pointer);
    }
    return Lists.last(List.copyOf(byId.values()), MANIFEST_SIZE);
  }
}
