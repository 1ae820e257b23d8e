package dev.pleat.thread;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/**
 * The facts behind the memory block of the prompt. Clients get them as shared state.
 *
 * @param missionKinds the kind of each line of {@code mission}
 * @param unseen handles of the results that a fold put away before the model saw them
 */
public record Memory(
    String phase,
    List<Section> briefings,
    List<Constraint> constraints,
    List<Constraint> lifted,
    @JsonProperty("artifacts") List<Note> notes,
    List<String> mission,
    List<MissionLine.Kind> missionKinds,
    List<String> gates,
    List<String> unseen,
    List<Pointer> pointers) {

  static final Memory NONE =
      new Memory(
          "", List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
          List.of(), List.of());

  /** Format 1 has no lifted constraints. */
  public Memory {
    lifted = requireNonNullElse(lifted, List.of());
  }

  /** Text from outside the thread, as it stood when the turn began. */
  public record Section(String title, String text) {}
}
