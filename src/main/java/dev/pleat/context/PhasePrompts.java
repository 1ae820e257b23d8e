package dev.pleat.context;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Bundled;
import dev.pleat.thread.PhasePrompt;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Turn;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Budget;
import dev.pleat.tool.CallerValues;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Renders the part of a prompt that comes from the agent's definition, for one phase: the
 * instructions, and the tools that are worth their schemas now.
 */
public final class PhasePrompts {
  private static final String PHASES = Bundled.text("prompts/phases.md").strip();

  private final Budget budget;
  private final PromptText instructions;

  /** Whether the instructions differ from caller to caller. */
  private final boolean personal;

  private final Addition addition;
  private final List<ToolSpec> builtins;
  private final List<ToolSpec> readers;
  private final Map<String, ToolSpec> tools = new LinkedHashMap<>();
  private final Map<String, Integer> tokens = new HashMap<>();
  private final Map<Boolean, PhasePrompt> listed = new ConcurrentHashMap<>();
  private final @Nullable ToolSpec finder;
  private final int loadable;

  /**
   * What a client or a schema adds to every phase.
   *
   * @param instructions they follow the agent's, exactly as they are
   */
  public record Addition(String instructions, int replyTokens) {
    PromptText after(PromptText own) {
      return instructions.isEmpty()
          ? own
          : Tokens.message(
              own.text().isEmpty() ? instructions : own.text() + "\n\n" + instructions);
    }
  }

  /**
   * Checks that the phase fits the agent's budget.
   *
   * @param builtins always offered
   * @param readers offered once something has been left out of the prompt, as they read it back
   * @param tools the agent's own, in this phase
   * @param finder offered in their place if their schemas do not all fit
   * @throws IllegalArgumentException if the agent cannot fit its budget, naming the setting to
   *     raise
   */
  public PhasePrompts(
      Agent agent,
      Phase phase,
      List<ToolSpec> builtins,
      List<ToolSpec> readers,
      List<ToolSpec> tools,
      ToolSpec finder,
      Addition addition) {
    this.addition = addition;
    this.budget = agent.policy().budget();
    this.instructions = instructions(agent, phase);
    this.personal = CallerValues.PLACEHOLDER.matcher(instructions.text()).find();
    this.builtins = builtins;
    this.readers = readers;
    tools.forEach(tool -> this.tools.put(tool.name(), tool));
    Stream.of(builtins, readers, tools, List.of(finder))
        .flatMap(List::stream)
        .forEach(tool -> tokens.put(tool.name(), Tokens.of(tool)));
    int own = tokens(builtins) + tokens(readers);
    int largest = tools.stream().mapToInt(this::tokens).max().orElse(0);
    this.finder = own + tokens(tools) > budget.tools() ? finder : null;
    // Half of the cap is plenty for a few searches, and keeps the prompt small.
    this.loadable =
        Math.min(budget.tools() - own - tokens(finder), Math.max(budget.tools() / 2, largest));
    check(agent, phase, own + Math.min(tokens(tools), tokens(finder) + largest));
  }

  /** Whether the phase's tools are loaded on demand. */
  public boolean findsTools() {
    return finder != null;
  }

  public List<ToolSpec> tools() {
    return List.copyOf(tools.values());
  }

  public PhasePrompt of(ThreadState state) {
    if (finder != null) {
      return loading(List.of(), state);
    }
    return personal
        ? render(tools(), state)
        : listed.computeIfAbsent(state.partial(), partial -> render(tools(), state));
  }

  /**
   * With these tools loaded, best first, beside those that the thread has loaded before. When they
   * do not all fit, the ones that were loaded longest ago give way.
   */
  public PhasePrompt loading(List<String> wanted, ThreadState state) {
    List<String> before =
        new ArrayList<>(
            state.phasePrompt().tools().stream()
                .map(ToolSpec::name)
                .filter(tools::containsKey)
                .toList());
    List<String> latestFirst = new ArrayList<>(before);
    Collections.reverse(latestFirst);
    int left = loadable;
    Set<String> kept = new HashSet<>();
    for (String name : Stream.concat(wanted.stream(), latestFirst.stream()).distinct().toList()) {
      int cost = requireNonNull(tokens.get(name));
      if (cost <= left) {
        kept.add(name);
        left -= cost;
      }
    }
    Stream<ToolSpec> loaded =
        Stream.concat(before.stream(), wanted.stream())
            .distinct()
            .filter(kept::contains)
            .map(tools::get);
    return render(Stream.concat(Stream.of(requireNonNull(finder)), loaded).toList(), state);
  }

  /** What all phases share comes first, as some providers cache a prefix of the tools. */
  private PhasePrompt render(List<ToolSpec> own, ThreadState state) {
    Turn turn = state.turn();
    PromptText filled =
        addition.after(
            personal && turn != null
                ? Instructions.fill(instructions, turn.sender())
                : instructions);
    List<ToolSpec> offered =
        Stream.of(builtins, state.partial() ? readers : List.<ToolSpec>of(), own)
            .flatMap(List::stream)
            .toList();
    String digest =
        Long.toHexString(
            Digest.of(Json.write(List.of(filled, offered, budget, addition.replyTokens()))));
    return new PhasePrompt(digest, filled, offered, tokens(offered), addition.replyTokens());
  }

  private int tokens(List<ToolSpec> some) {
    return some.stream().mapToInt(this::tokens).sum();
  }

  private int tokens(ToolSpec tool) {
    return requireNonNull(tokens.get(tool.name()));
  }

  private void check(Agent agent, Phase phase, int leastForTools) {
    Shares shares = Shares.of(agent);
    String where = agent.phases().size() > 1 ? " in phase " + phase.name() : "";
    int summary =
        agent.policy().history() == Policy.History.COMPACT ? SummaryRequest.system().tokens() : 0;
    require(
        agent,
        "system",
        shares.instructions(),
        addition.after(instructions).tokens(),
        "its instructions" + where + " need");
    require(agent, "system", shares.instructions(), summary, "its summary calls need");
    require(agent, "tools", budget.tools(), leastForTools, "its tool schemas" + where + " need");
    require(agent, "memory", budget.memory(), 350, "its memory needs");
    require(agent, "conversation", budget.conversation(), 800, "its conversation needs");
    require(agent, "tool_results", budget.toolResults(), 400, "its tool results need");
    require(
        agent,
        "documents",
        budget.documents(),
        shares.readsDocuments() ? 300 : 0,
        "its documents need");
    require(agent, "reply", budget.reply(), 1, "its reply needs");
  }

  private static void require(Agent agent, String setting, int cap, int needed, String what) {
    if (needed > cap) {
      throw new IllegalArgumentException(
          "Agent %s does not fit its budget: %s %d tokens, and budget.%s is %d. Raise budget.%s to at least %d in its file."
              .formatted(agent.id(), what, needed, setting, cap, setting, needed));
    }
  }

  /** The system prompt of a phase, before the memory block. */
  public static PromptText instructions(Agent agent, Phase current) {
    List<String> parts = new ArrayList<>(List.of(agent.instructions().strip()));
    if (agent.phases().size() > 1) {
      parts.add(
          "# Phases\n"
              + PHASES
              + "\n"
              + agent.phases().stream().map(PhasePrompts::line).collect(joining("\n")));
      parts.add(("# Current phase: " + current.name() + "\n" + current.instructions()).strip());
    } else {
      parts.add(current.instructions().strip());
    }
    return Tokens.message(parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n")));
  }

  private static String line(Phase phase) {
    String gates =
        phase.requires().isEmpty()
            ? ""
            : " (requires: " + String.join(", ", phase.requires()) + ")";
    return "- " + phase.name() + ": " + phase.purpose() + gates;
  }
}
