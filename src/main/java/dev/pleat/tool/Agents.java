package dev.pleat.tool;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The agents that this server runs, with distinct ids. The ids are fixed, but an agent is replaced
 * when the tool list of one of its MCP servers changes.
 */
public final class Agents {
  private volatile List<Agent> all;
  private Consumer<Agent> follower = agent -> {};

  public Agents(List<Agent> all) {
    this.all = List.copyOf(all);
  }

  public List<Agent> all() {
    return all;
  }

  public Optional<Agent> find(String id) {
    return all.stream().filter(agent -> agent.id().equals(id)).findFirst();
  }

  /** Passes each agent to the action now, and each replacement before it takes effect. */
  public synchronized void follow(Consumer<Agent> action) {
    all.forEach(action);
    follower = follower.andThen(action);
  }

  /** Replaces the agent that has this one's id, unless an action of {@link #follow} throws. */
  public synchronized void replace(Agent agent) {
    follower.accept(agent);
    all = all.stream().map(old -> old.id().equals(agent.id()) ? agent : old).toList();
  }
}
