package dev.pleat.thread;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** What the memory block of the prompt stands for. */
public record Memory(
    String phase,
    List<Section> briefings,
    List<Constraint> constraints,
    @JsonProperty("artifacts") List<Note> notes,
    List<String> mission,
    List<String> gates,
    List<Pointer> pointers) {

  static final Memory NONE =
      new Memory("", List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

  public Memory withMission(List<String> lines) {
    return new Memory(phase, briefings, constraints, notes, lines, gates, pointers);
  }

  /** Text from outside the thread, as it stood when the turn began. */
  public record Section(String title, String text) {}
}
