package dev.pleat.api;

import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.credential.TokenVault;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Token;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The threads as one user may see them. Another user's thread gets the same answer as a missing
 * one.
 */
@Singleton
public record Threads(Engine engine, Caller caller, Approvals approvals, TokenVault vault) {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9._:-]{1,128}");
  private static final int TITLE_LENGTH = 80;

  /** The thread of the user who makes this request. Call it in the route's method itself. */
  Uni<ThreadInfo> own(String threadId) {
    return find(caller.id(), threadId).map(found -> found.orElseThrow(() -> none(threadId)));
  }

  /** The same, for a route that shows prompts, tool calls or memory. */
  public Uni<ThreadInfo> inspected(String threadId) {
    User user = caller.user();
    return own(threadId)
        .invoke(
            thread -> {
              if (!ChatView.mayInspect(user, thread, engine.agents())) {
                throw new Refusal(
                    Refusal.Kind.FORBIDDEN,
                    "This needs a role that may inspect the agent " + thread.agent() + ".");
              }
            });
  }

  /**
   * An input in the inbox.
   *
   * @param input under the id that it was stored with
   * @param fresh false for a repeat, which was dropped
   */
  record Sent(Input input, boolean fresh) {}

  /** Passes on an input from the thread's owner, if they may give it. */
  Uni<Sent> send(User user, ThreadInfo thread, Input input) {
    return renewToken(user, thread)
        .chain(
            () ->
                input instanceof Input.Resume resume
                    ? approvals.answer(user, thread, resume).map(stored -> new Sent(stored, true))
                    : engine.send(thread, input).map(fresh -> new Sent(input, fresh)));
  }

  /** Keeps the owner's token for the thread's tools, if one of them asks for it. */
  Uni<Void> renewToken(User user, ThreadInfo thread) {
    Token token = user.token();
    boolean wanted =
        engine.agents().stream()
            .anyMatch(
                agent -> agent.id().equals(thread.agent()) && agent.audience().forwardsToken());
    return token != null && wanted ? vault.keep(thread, token) : Uni.createFrom().voidItem();
  }

  /** The agents that a user may talk to. */
  List<Agent> agentsFor(User user) {
    return engine.agents().stream().filter(user::mayUse).toList();
  }

  /** Empty if the id is free. Refuses if the thread is another user's. */
  Uni<Optional<ThreadInfo>> find(String user, String threadId) {
    return Uni.createFrom()
        .item(() -> checked(threadId))
        .chain(engine.log().store()::find)
        .invoke(
            found -> {
              if (found.isPresent() && !found.get().owner().equals(user)) {
                throw none(threadId);
              }
            });
  }

  /**
   * The stored thread with this id, or else the one that its first message would create. Refuses
   * unless the user may use its agent.
   *
   * @param agent if null, a stored thread keeps its agent and a new one gets the user's first
   */
  Uni<ThreadInfo> meant(User user, String threadId, @Nullable String agent, String firstMessage) {
    return find(user.id(), threadId)
        .map(
            found -> {
              String wanted = agent == null ? null : usable(user, agent);
              if (found.isEmpty()) {
                String chosen = wanted == null ? firstAgentFor(user) : wanted;
                return new ThreadInfo(
                    threadId,
                    chosen,
                    user.id(),
                    Excerpt.of(firstMessage, TITLE_LENGTH),
                    Instant.now());
              }
              ThreadInfo thread = found.get();
              if (wanted != null && !wanted.equals(thread.agent())) {
                throw Refusal.conflict(
                    "This thread belongs to the agent %s. Start another for %s."
                        .formatted(thread.agent(), wanted));
              }
              refuseIfBarred(user, thread.agent());
              return thread;
            });
  }

  /** A stored thread that the user may write to. */
  Uni<ThreadInfo> existing(User user, String threadId) {
    return find(user.id(), threadId)
        .map(found -> found.orElseThrow(() -> none(threadId)))
        .invoke(thread -> refuseIfBarred(user, thread.agent()));
  }

  static String checked(String threadId) {
    if (!ID.matcher(threadId).matches()) {
      throw Refusal.invalid(
          "A thread id is 1 to 128 letters, digits, dots, colons, hyphens or underscores.");
    }
    return threadId;
  }

  private String firstAgentFor(User user) {
    return agentsFor(user).stream()
        .map(Agent::id)
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    Refusal.Kind.FORBIDDEN, "Your token has no role that may use an agent here."));
  }

  /** An unknown id is answered with only those agents that this user may know of. */
  String usable(User user, String agent) {
    refuseIfBarred(user, agent);
    List<String> known = agentsFor(user).stream().map(Agent::id).toList();
    if (!known.contains(agent)) {
      throw Refusal.notFound(
          "There is no agent %s. This server has: %s."
              .formatted(Excerpt.of(agent, 64), String.join(", ", known)));
    }
    return agent;
  }

  private void refuseIfBarred(User user, String agent) {
    if (engine.agents().stream().anyMatch(each -> each.id().equals(agent) && !user.mayUse(each))) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN, "Your token has no role that may use the agent " + agent + ".");
    }
  }

  private static Refusal none(String threadId) {
    return Refusal.notFound("You have no thread " + threadId + ".");
  }
}
