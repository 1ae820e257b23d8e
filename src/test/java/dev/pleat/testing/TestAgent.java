package dev.pleat.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Model;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Briefing;
import dev.pleat.tool.Budget;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Builds an agent for a test. */
public final class TestAgent {
  private final List<Phase> phases = new ArrayList<>();
  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final List<String> extras = new ArrayList<>();
  private final List<Briefing> briefings = new ArrayList<>();
  private String instructions = "You are a test agent.";
  private Resources resources;
  private Policy policy = Policy.DEFAULT;

  /** A tool that only reads. It takes any object, in which {@code n} must be a whole number. */
  public TestAgent tool(String name, Function<Invocation, Outcome> body) {
    return tool(name, Traits.READS, body);
  }

  public TestAgent tool(String name, Traits traits, Function<Invocation, Outcome> body) {
    return asyncTool(name, traits, call -> Uni.createFrom().item(() -> body.apply(call)));
  }

  public TestAgent asyncTool(String name, Traits traits, Function<Invocation, Uni<Outcome>> body) {
    JsonNode schema =
        Json.read(
            "{\"type\":\"object\",\"properties\":{\"n\":{\"type\":\"integer\"}}}", JsonNode.class);
    tools.put(
        name,
        new Tool() {
          @Override
          public ToolSpec spec() {
            return new ToolSpec(name, "The " + name + " tool.", schema);
          }

          @Override
          public Traits traits() {
            return traits;
          }

          @Override
          public Uni<Outcome> run(Invocation call) {
            return body.apply(call);
          }
        });
    return this;
  }

  public TestAgent phase(String name, List<String> offered, String... requires) {
    phases.add(
        new Phase(
            name,
            "Purpose of " + name,
            "Instructions for " + name + ".",
            offered,
            List.of(requires)));
    return this;
  }

  public TestAgent instructions(String text) {
    instructions = text;
    return this;
  }

  public TestAgent delegating() {
    extras.add(Agent.DELEGATE);
    return this;
  }

  public TestAgent briefing(String title, Supplier<String> text) {
    briefings.add(
        new Briefing() {
          @Override
          public String title() {
            return title;
          }

          @Override
          public Uni<String> text(String user) {
            return Uni.createFrom().item(text);
          }
        });
    return this;
  }

  /** Pointers resolve to the current value in this map. */
  public TestAgent resources(Map<String, String> values) {
    resources =
        id ->
            Uni.createFrom()
                .item(
                    Optional.ofNullable(values.get(id))
                        .map(
                            value ->
                                new Resources.Resource(
                                    new Pointer(id, "Name of " + id),
                                    Json.object().put("value", value))));
    return this;
  }

  public TestAgent policy(Budget budget, Policy.History history, int maxSteps) {
    policy = new Policy(budget, history, maxSteps);
    return this;
  }

  public Agent build() {
    List<Phase> all =
        phases.isEmpty()
            ? List.of(new Phase(Agent.ONLY_PHASE, "", "", List.copyOf(tools.keySet()), List.of()))
            : List.copyOf(phases);
    return new Agent(
        "test",
        "",
        instructions,
        all.get(0).name(),
        all,
        Map.copyOf(tools),
        List.copyOf(extras),
        List.copyOf(briefings),
        Optional.ofNullable(resources),
        policy);
  }

  public TestEngine on(Model model) {
    return new TestEngine(Stores.embedded(), build(), model);
  }
}
