package dev.pleat.thread;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;

/** What a person said to one approval request. */
public record Answer(Event.Question question, Input.Decision decision) {
  /** Whether they approved other arguments than those they were asked about. */
  public boolean edits() {
    return decision.editedArgs() != null && !decision.editedArgs().equals(question.arguments());
  }

  /** The arguments that the answer is about. */
  public JsonNode arguments() {
    return requireNonNullElse(decision.editedArgs(), question.arguments());
  }
}
