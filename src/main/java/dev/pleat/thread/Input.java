package dev.pleat.thread;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.model.Media;
import dev.pleat.model.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a user sends to a thread. It waits in the inbox until the loop takes it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Input.Say.class, name = "message"),
  @JsonSubTypes.Type(value = Input.Resume.class, name = "resume"),
  @JsonSubTypes.Type(value = Input.Results.class, name = "results"),
  @JsonSubTypes.Type(value = Input.History.class, name = "history"),
  @JsonSubTypes.Type(value = Input.Cancel.class, name = "cancel"),
  @JsonSubTypes.Type(value = Input.Pin.class, name = "pin"),
  @JsonSubTypes.Type(value = Input.Lift.class, name = "lift")
})
public sealed interface Input {
  /** Unique within the thread: a second input with this id is dropped. */
  String id();

  /** What the client brings with it, if it brings anything. */
  default @Nullable ClientSetup setup() {
    return null;
  }

  /**
   * A message, which starts a turn once the one before it has ended.
   *
   * @param files with their data, which leaves the inbox for the store's results
   */
  record Say(
      String id,
      String text,
      boolean pin,
      Sender sender,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
          List<Media> files,
      FromClient client)
      implements Input {
    /** A message that was queued in format 1 has no sender. */
    public Say {
      sender = requireNonNullElse(sender, Sender.UNKNOWN);
      client = requireNonNullElse(client, FromClient.NOTHING);
    }

    public Say(String id, String text, boolean pin, Sender sender, List<Media> files) {
      this(id, text, pin, sender, files, FromClient.NOTHING);
    }

    public Say with(FromClient other) {
      return new Say(id, text, pin, sender, files, other);
    }

    @Override
    public @Nullable ClientSetup setup() {
      return client.setup();
    }

    public Say(String id, String text, boolean pin, Sender sender) {
      this(id, text, pin, sender, List.of());
    }

    public Say(String id, String text, boolean pin) {
      this(id, text, pin, Sender.UNKNOWN);
    }
  }

  /** Answers to every open approval request. */
  record Resume(String id, List<Decision> decisions) implements Input {}

  /** The results of every call that was handed over to the client. */
  record Results(String id, FromClient client) implements Input {
    @Override
    public @Nullable ClientSetup setup() {
      return client.setup();
    }
  }

  /**
   * The part of a caller's history that the thread lacks. It is refused if the log has moved on.
   *
   * @param after the position at which the log must end
   * @param messages no speaker twice in a row, each call followed by its result, and last no reply.
   *     If the thread waits for results, they come first.
   */
  record History(long after, ClientSetup setup, List<Message> messages, Sender sender)
      implements Input {
    /** The code of that refusal. */
    public static final String MOVED_ON = "moved_on";

    @Override
    public String id() {
      return "after-" + after;
    }
  }

  /**
   * Stops the turn in progress.
   *
   * @param message if given, only this message's turn is stopped; or it is withdrawn, if it waits
   */
  record Cancel(String id, @Nullable String message) implements Input {
    public Cancel(String id) {
      this(id, null);
    }

    public boolean stops(@Nullable Turn turn) {
      return turn != null && (message == null || message.equals(turn.messageId()));
    }

    public boolean withdraws(Input other) {
      return other instanceof Say && other.id().equals(message);
    }
  }

  /** Pins the user's words, perhaps in place of a constraint. */
  record Pin(String id, String text, @Nullable String replaces, Constraint.@Nullable Check check)
      implements Input {

    /** A constraint that is shown to the model, but not enforced. */
    public Pin(String id, String text, @Nullable String replaces) {
      this(id, text, replaces, null);
    }
  }

  record Lift(String id, String constraint) implements Input {}

  /**
   * A person's answer about one call.
   *
   * @param editedArgs the whole arguments to use in place of the model's
   * @param by the user who answered, if not the thread's owner
   */
  record Decision(
      String handle,
      boolean approved,
      @Nullable String comment,
      @Nullable ObjectNode editedArgs,
      @Nullable String by) {
    /** The owner's answer, with no edit. */
    public Decision(String handle, boolean approved, @Nullable String comment) {
      this(handle, approved, comment, null, null);
    }
  }
}
