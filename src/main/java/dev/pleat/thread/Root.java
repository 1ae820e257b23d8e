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

  Root after(Entry entry, @Nullable Turn turn) {
    Event event = entry.event();
    int number = turn == null ? 0 : turn.number();
    if (entry.innermost() instanceof Event.ToolFinished finished) {
      List<MissionLine> log =
          finished.mission() == null
              ? missionLog
              : logged(
                  new MissionLine(
                      MissionLine.Kind.ACTION,
                      finished.mission(),
                      number,
                      finished.result().handle()));
      return new Root(phase, notes, log, touched(finished.pointers()), constraints);
    }
    if (event instanceof Event.TurnStarted started) {
      return new Root(started.phase(), notes, missionLog, manifest, constraints);
    }
    if (event instanceof Event.Folded fold) {
      String text = "Finished phase " + fold.from() + "; moved to " + fold.to();
      List<MissionLine> log = logged(new MissionLine(MissionLine.Kind.PHASE, text, number, null));
      return new Root(
          fold.to(), notesWith(fold.notes(), fold.retired()), log, manifest, constraints);
    }
    if (event instanceof Event.CalledElsewhere elsewhere) {
      Stream<MissionLine> lines =
          elsewhere.calls().stream().map(call -> MissionLine.of(call, number));
      List<MissionLine> log =
          Lists.last(Stream.concat(missionLog.stream(), lines).toList(), MISSION_LINES);
      return new Root(phase, notes, log, manifest, constraints);
    }
    if (event instanceof Event.ConstraintsChanged changed) {
      return new Root(phase, notes, missionLog, manifest, changed.constraints());
    }
    // A turn that called no tool gets no line: the transcript shows all that happened in it.
    if (event instanceof Event.TurnEnded ended && turn != null && turn.tally().usedTools()) {
      String request = "request " + number + ": " + turn.request();
      MissionLine line =
          ended.ending() == Event.Ending.ANSWERED
              ? new MissionLine(MissionLine.Kind.ANSWERED, "Answered " + request, number, null)
              : new MissionLine(
                  MissionLine.Kind.UNFINISHED, "Left unfinished " + request, number, null);
      return new Root(phase, notes, logged(line), manifest, constraints);
    }
    return this;
  }

  private List<MissionLine> logged(MissionLine line) {
    return Lists.last(Lists.plus(missionLog, line), MISSION_LINES);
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
