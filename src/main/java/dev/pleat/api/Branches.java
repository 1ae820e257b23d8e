package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.model.Media;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Event;
import dev.pleat.thread.Input;
import dev.pleat.thread.PastTurn;
import dev.pleat.thread.Sender;
import dev.pleat.thread.StoredFiles;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** Retry, regenerate and edit. Each is a branch before a message, which is then sent to it. */
@Singleton
record Branches(Engine engine, Threads threads) {

  /**
   * A request for a branch.
   *
   * @param before the id of a user's message. The branch has all that came before it.
   * @param id the branch's; by default, a random one
   * @param resend whether to send that message to the branch, with its files
   * @param text if given, the message is sent with this text in place of its own
   */
  @Schema(name = "NewBranch", requiredProperties = "before")
  record Wanted(
      @Nullable String before, @Nullable String id, boolean resend, @Nullable String text) {}

  Uni<ThreadInfo> make(User user, String sourceId, Wanted wanted) {
    String before = wanted.before();
    if (before == null) {
      throw Refusal.invalid("A branch needs \"before\": the id of one of your messages.");
    }
    String branchId = Threads.checked(requireNonNullElseGet(wanted.id(), Inbound::newId));
    return threads
        .existing(user, sourceId)
        .chain(
            source ->
                turnOf(source, before)
                    .chain(
                        turn -> {
                          Uni<ThreadInfo> fork =
                              Uni.createFrom()
                                  .deferred(
                                      () -> engine.fork(source, turn.after(), branchId, null));
                          return wanted.resend() || wanted.text() != null
                              ? again(user, source, turn, wanted.text())
                                  .chain(
                                      message ->
                                          fork.call(branch -> sendOrUndo(user, branch, message)))
                              : fork;
                        }));
  }

  /**
   * The thread in which an AG-UI run belongs. Such a client keeps one id for a conversation, so
   * that id stands for the latest branch that was made under it.
   *
   * @param replaces the id of the message that this run's takes the place of, or empty
   */
  Uni<ThreadInfo> forRun(ThreadInfo named, Input input, String replaces) {
    return latest(named)
        .chain(
            current -> {
              if (!(input instanceof Input.Say message)) {
                return Uni.createFrom().item(current);
              }
              Uni<Optional<PastTurn>> redone =
                  replaces.isEmpty()
                      ? earlierUse(current, message)
                          .map(
                              use ->
                                  use.filter(turn -> turn.failed() || !turn.hasContentOf(message)))
                      : turnOf(current, replaces).map(Optional::of);
              return redone.chain(
                  turn ->
                      turn.isEmpty()
                          ? Uni.createFrom().item(current)
                          : engine.fork(current, turn.get().after(), Inbound.newId(), named.id()));
            })
        .call(
            chosen -> chosen.equals(named) ? Uni.createFrom().voidItem() : keepFromExpiring(named));
  }

  /** The latest branch that a run made under this thread's id, or else the thread. */
  Uni<ThreadInfo> latest(ThreadInfo named) {
    return engine
        .log()
        .family(named.id())
        .map(family -> family.aliasedAs(named.id()))
        .chain(
            ids ->
                ids.isEmpty()
                    ? Uni.createFrom().item(named)
                    : threads
                        .find(named.owner(), ids.get(ids.size() - 1))
                        .map(found -> found.orElse(named)));
  }

  /**
   * Sends an input. A repeat is dropped, but not other content under a message's id: that is
   * refused.
   */
  Uni<Void> sendOnce(User user, ThreadInfo thread, Input input) {
    return threads
        .send(user, thread, input)
        .chain(
            sent ->
                !sent.fresh() && input instanceof Input.Say message
                    ? refuseIfChanged(thread, message)
                    : Uni.createFrom().voidItem());
  }

  private Uni<Void> refuseIfChanged(ThreadInfo thread, Input.Say message) {
    return PastTurn.of(engine.log(), thread.id(), message.id())
        .invoke(
            use -> {
              if (use.isPresent() && !use.get().hasContentOf(message)) {
                throw Refusal.conflict(
                    "Another message has that id. Choose a new one, or edit that message with POST /v1/threads/"
                        + thread.id()
                        + "/branches.");
              }
            })
        .replaceWithVoid();
  }

  private Uni<Optional<PastTurn>> earlierUse(ThreadInfo thread, Input.Say message) {
    return engine
        .log()
        .hasTaken(thread.id(), message.id())
        .chain(
            taken ->
                taken
                    ? PastTurn.of(engine.log(), thread.id(), message.id())
                    : Uni.createFrom().item(Optional.empty()));
  }

  private Uni<PastTurn> turnOf(ThreadInfo thread, String messageId) {
    return PastTurn.of(engine.log(), thread.id(), messageId)
        .map(
            turn ->
                turn.orElseThrow(
                    () ->
                        Refusal.notFound(
                            "No turn of this thread began with the message "
                                + Excerpt.of(messageId, 128)
                                + ".")));
  }

  private Uni<Input.Say> again(
      User user, ThreadInfo source, PastTurn turn, @Nullable String edited) {
    Event.TurnStarted original = turn.started();
    String text =
        edited == null
            ? original.text()
            : edited.isBlank() && !original.files().isEmpty()
                ? ""
                : Inbound.text(TextNode.valueOf(edited), "A message", Inbound.MOST_MESSAGE_CHARS);
    Sender sender = user.sender(requireNonNullElse(original.sender(), Sender.UNKNOWN).context());
    return new StoredFiles(engine.log().store(), source.id())
        .read(original.files())
        .map(
            files ->
                new Input.Say(
                    original.messageId(),
                    text,
                    turn.pinned(),
                    sender,
                    files.stream().map(Media::unstored).toList()));
  }

  private Uni<?> sendOrUndo(User user, ThreadInfo branch, Input.Say message) {
    return threads.send(user, branch, message).onFailure().call(() -> engine.delete(branch.id()));
  }

  /**
   * Retention counts from a thread's last input. A cancel of no message is one that does nothing.
   */
  private Uni<?> keepFromExpiring(ThreadInfo thread) {
    return engine.send(thread, new Input.Cancel(Inbound.newId(), ""));
  }
}
