package dev.pleat.api.auth;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.agent.Engine;
import dev.pleat.json.Json;
import dev.pleat.thread.Sender;
import dev.pleat.thread.TraceContext;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Audience;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Token;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Someone whose credential has been checked.
 *
 * @param roles the token's own role names, and the {@link Role#key} of each built-in role it gives
 * @param token absent for the local user
 * @param trace the trace that their request is part of
 */
public record User(
    String id,
    Set<String> roles,
    JsonNode claims,
    @Nullable Token token,
    @Nullable TraceContext trace) {
  /** The one user of a server that has a shared key, or no sign-in. They hold every role. */
  public static final User LOCAL =
      new User(
          Engine.LOCAL_USER,
          Stream.of(Role.values()).map(Role::key).collect(toSet()),
          Json.object(),
          null);

  private static final int MOST_CONTEXT_CHARS = 65_536;

  public User {
    roles = Set.copyOf(roles);
  }

  public User(String id, Set<String> roles, JsonNode claims, @Nullable Token token) {
    this(id, roles, claims, token, null);
  }

  public User in(TraceContext other) {
    return new User(id, roles, claims, token, other);
  }

  public boolean isLocal() {
    return id.equals(Engine.LOCAL_USER);
  }

  public boolean holds(Role role) {
    return roles.contains(role.key());
  }

  public boolean holdsAny(Collection<String> names) {
    return isLocal() || names.stream().anyMatch(roles::contains);
  }

  public boolean mayUse(Agent agent) {
    Audience audience = agent.audience();
    return audience.use().isEmpty() || holdsAny(audience.use()) || isInspectorOf(agent);
  }

  /** Whether the user may see the prompts, tool calls and memory of their threads with an agent. */
  public boolean mayInspect(Agent agent) {
    return !agent.audience().restricted() || isInspectorOf(agent);
  }

  /** Whether the agent's file names one of the user's roles under {@code inspect}. */
  public boolean isInspectorOf(Agent agent) {
    return holdsAny(agent.audience().inspect());
  }

  /**
   * Whether the user has no built-in role and may inspect no agent, and so gets only the chat's
   * routes.
   */
  public boolean onlyChats(List<Agent> agents) {
    return Stream.of(Role.values()).noneMatch(this::holds)
        && agents.stream().noneMatch(this::mayInspect);
  }

  /** Whether another user's request could wait for this one. */
  public boolean approvesForOthers(List<Agent> agents) {
    return !isLocal()
        && (holds(Role.APPROVER)
            || agents.stream().anyMatch(agent -> holdsAny(agent.audience().approvers())));
  }

  /** Refuses unless the user has the role. */
  public void require(Role role, String action) {
    requireAny(List.of(role.key()), action);
  }

  public void requireAny(List<String> names, String action) {
    if (!holdsAny(names)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "%s needs the %s role, which your token does not give you."
              .formatted(action, String.join(" or ", names)));
    }
  }

  /**
   * What the log keeps of this user with a message. Some clients put the token among their
   * properties too, so it is taken out of them.
   *
   * @param forwardedProps AG-UI allows any value. Only an object has names to look up.
   */
  public Sender sender(JsonNode forwardedProps) {
    String context = forwardedProps.isObject() ? Json.write(forwardedProps) : "{}";
    if (context.length() > MOST_CONTEXT_CHARS) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "forwardedProps can have at most " + MOST_CONTEXT_CHARS + " characters of JSON.");
    }
    String safe = token == null ? context : context.replace(token.text(), Token.HIDDEN);
    return new Sender(
        roles.stream().sorted().toList(), claims, Json.read(safe, JsonNode.class), trace);
  }
}
