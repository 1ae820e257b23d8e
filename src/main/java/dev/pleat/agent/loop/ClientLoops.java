package dev.pleat.agent.loop;

import static java.util.stream.Collectors.toSet;

import com.networknt.schema.JsonSchemaException;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.ClientSetup;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An agent's loop for each setup that clients bring. The latest are kept, as each takes preparing.
 */
final class ClientLoops {
  private static final int KEPT = 128;
  private static final int MOST_CHARS = 1_000_000;
  private static final int MOST_TOOLS = 2_000;
  private static final Pattern TOOL_NAME = Pattern.compile("[\\w-]{1,64}");

  private final Agent agent;
  private final Services services;
  private final Map<ClientSetup, Loop> recent = new LinkedHashMap<>(KEPT, 1, true);

  ClientLoops(Agent agent, Services services) {
    this.agent = agent;
    this.services = services;
  }

  /** Refuses a setup that the agent cannot work with. */
  Loop of(ClientSetup setup) {
    Loop known = known(setup);
    return known == null ? keep(setup, prepare(setup)) : known;
  }

  private synchronized @Nullable Loop known(ClientSetup setup) {
    return recent.get(setup);
  }

  private synchronized Loop keep(ClientSetup setup, Loop loop) {
    recent.put(setup, loop);
    if (recent.size() > KEPT) {
      recent.remove(recent.keySet().iterator().next());
    }
    return loop;
  }

  private Loop prepare(ClientSetup setup) {
    check(setup);
    try {
      if (agent.id().equals(Agent.RELAY)) {
        return Relay.loop(setup, services);
      }
      Services own =
          services.withCatalog(
              name -> services.catalog().apply(name).map(model -> model.with(setup.overrides())));
      return new Loop(PreparedAgent.of(agent, setup, own), own);
    } catch (IllegalArgumentException | JsonSchemaException unfit) {
      throw Refusal.invalid(
          "The agent cannot take on this request's instructions, tools and schema. "
              + Excerpt.of(String.valueOf(unfit.getMessage()), 500));
    }
  }

  private void check(ClientSetup setup) {
    if (setup.tools().size() > MOST_TOOLS || Json.write(setup).length() > MOST_CHARS) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "A request can have at most %d tools, and %d characters of instructions, tools and settings."
              .formatted(MOST_TOOLS, MOST_CHARS));
    }
    Set<String> taken =
        agent.id().equals(Agent.RELAY)
            ? Set.of("query_result")
            : Stream.concat(Agent.RESERVED.stream(), Stream.of("find_tools")).collect(toSet());
    Set<String> names = new HashSet<>();
    for (ToolSpec tool : setup.tools()) {
      String name = tool.name();
      if (!TOOL_NAME.matcher(name).matches()) {
        throw Refusal.invalid(
            "A tool's name is 1 to 64 letters, digits, hyphens or underscores, which \""
                + Excerpt.of(name, 80)
                + "\" is not.");
      }
      if (!names.add(name) || taken.contains(name) || agent.tools().containsKey(name)) {
        throw Refusal.invalid("There is already a tool named " + name + ". Rename yours.");
      }
    }
  }
}
