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
 * @param missionLog what has been done, oldest first
 * @param manifest the thread's resources, the most recently used last
 */
public record Root(
    String phase,
    @JsonProperty("artifacts") List<Note> notes,
    List<MissionLine> missionLog,
    List<Pointer> manifest,
    Constraints constraints) {

  public static final int MANIFEST_SIZE = 100;
  private static final int MISSION_LINES = 60;

  static final Root EMPTY = new Root("", List.of(), List.of(), List.of(), Constraints.NONE);

  /** The notes as they would be after a handoff. A key used again replaces its note. */
  public List<Note> notesWith(List<Note> added, List<String> retired) {
    Map<String, Note> byKey = new LinkedHashMap<>();
    notes.forEach(note -> byKey.put(note.key(), note));
    retired.forEach(byKey::remove);
    added.forEach(note -> byKey.put(note.key(), note));
    return List.copyOf(byKey.values());
  }

  /** The text of each line of the mission log. */
  public List<String> mission() {
    return missionLog.stream().map(MissionLine::text).toList();
  }

  public List<MissionLine.Kind> missionKinds() {
    return missionLog.stream().map(MissionLine::kind).toList();
  }

  /** Whether the mission log has gained nothing but answered requests, after one such line. */
  public boolean hasOnlyAnsweredSince(Memory earlier) {
    return mission().equals(earlier.mission())
        || Stream.concat(
                Lists.last(earlier.missionKinds(), 1).stream(),
                missionLog.stream()
                    .filter(line -> !earlier.mission().contains(line.text()))
                    .map(MissionLine::kind))
            .allMatch(MissionLine.Kind.ANSWERED::equals);
  }

  Root after(Entry entry, @Nullable Turn turn) {
    Event event = entry.event();
    if (entry.innermost() instanceof Event.ToolFinished finished) {
      List<MissionLine> log = logged(MissionLine.Kind.ACTION, finished.mission());
      return new Root(phase, notes, log, touched(finished.pointers()), constraints);
    }
    if (event instanceof Event.TurnStarted started) {
      return new Root(started.phase(), notes, missionLog, manifest, constraints);
    }
    if (event instanceof Event.Folded fold) {
      List<MissionLine> log =
          logged(
              MissionLine.Kind.PHASE, "Finished phase " + fold.from() + "; moved to " + fold.to());
      return new Root(
          fold.to(), notesWith(fold.notes(), fold.retired()), log, manifest, constraints);
    }
    if (event instanceof Event.ConstraintsChanged changed) {
      return new Root(phase, notes, missionLog, manifest, changed.constraints());
    }
    // A turn that called no tool gets no line: the transcript shows all that happened in it.
    if (event instanceof Event.TurnEnded ended && turn != null && turn.tally().usedTools()) {
      String request = "request " + turn.number() + ": " + turn.request();
      List<MissionLine> log =
          ended.ending() == Event.Ending.ANSWERED
              ? logged(MissionLine.Kind.ANSWERED, "Answered " + request)
              : logged(MissionLine.Kind.UNFINISHED, "Left unfinished " + request);
      return new Root(phase, notes, log, manifest, constraints);
    }
    return this;
  }

  private List<MissionLine> logged(MissionLine.Kind kind, @Nullable String text) {
    return text == null
        ? missionLog
        : Lists.last(Lists.plus(missionLog, new MissionLine(kind, text)), MISSION_LINES);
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
