package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.agent.Engine;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The threads as one user may see them. Another user's thread gets the same answer as a missing
 * one.
 */
@Singleton
record Threads(Engine engine, Caller caller) {
  private static final Pattern ID = Pattern.compile("[A-Za-z0-9._:-]{1,128}");
  private static final int TITLE_LENGTH = 80;

  /** The thread of the user who makes this request. Call it in the route's method itself. */
  Uni<ThreadInfo> own(String threadId) {
    return find(caller.id(), threadId).map(found -> found.orElseThrow(() -> none(threadId)));
  }

  /** Empty if the id is free. Refuses if the thread is another user's. */
  Uni<Optional<ThreadInfo>> find(String user, String threadId) {
    if (!ID.matcher(threadId).matches()) {
      return Uni.createFrom()
          .failure(
              Refusal.invalid(
                  "A thread id is 1 to 128 letters, digits, dots, colons, hyphens or underscores."));
    }
    return engine
        .log()
        .store()
        .find(threadId)
        .invoke(
            found -> {
              if (found.isPresent() && !found.get().owner().equals(user)) {
                throw none(threadId);
              }
            });
  }

  /**
   * The stored thread with this id, or else the one that its first message would create.
   *
   * @param agent if null, a stored thread keeps its agent and a new one gets the server's first
   */
  Uni<ThreadInfo> meant(String user, String threadId, @Nullable String agent, String firstMessage) {
    return find(user, threadId)
        .map(
            found -> {
              String wanted = agent == null ? null : engine.agent(agent).id();
              if (found.isEmpty()) {
                String chosen = requireNonNullElse(wanted, engine.agents().get(0).id());
                return new ThreadInfo(
                    threadId, chosen, user, Excerpt.of(firstMessage, TITLE_LENGTH), Instant.now());
              }
              if (wanted != null && !wanted.equals(found.get().agent())) {
                throw Refusal.conflict(
                    "This thread belongs to the agent "
                        + found.get().agent()
                        + ". Start another for "
                        + wanted
                        + ".");
              }
              return found.get();
            });
  }

  private static Refusal none(String threadId) {
    return Refusal.notFound("You have no thread " + threadId + ".");
  }
}
