package dev.pleat.tool;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * The tokens that a prompt may hold, by region, and the room kept for the reply. The total is a
 * hard cap. A region that is not {@code fixed} lends what it does not use to the other such
 * regions.
 *
 * @param fixed the regions that the agent's file sets. Each keeps its cap, and neither lends nor
 *     borrows.
 */
public record Budget(
    int system,
    int tools,
    int memory,
    int conversation,
    int toolResults,
    int documents,
    int reply,
    @JsonSetter(nulls = Nulls.SET) List<Region> fixed) {

  public static final Budget DEFAULT =
      new Budget(2_000, 6_000, 3_000, 8_000, 10_000, 3_000, 8_000, List.of());

  private static final int LARGEST_DEFAULT = 64_000;

  /** A part of the prompt. */
  public enum Region {
    @JsonProperty("system")
    SYSTEM,
    @JsonProperty("tools")
    TOOLS,
    @JsonProperty("memory")
    MEMORY,
    @JsonProperty("conversation")
    CONVERSATION,
    @JsonProperty("tool_results")
    TOOL_RESULTS,
    @JsonProperty("documents")
    DOCUMENTS;

    /** Its key under {@code budget} in an agent file. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A scenario file that gives a budget without {@code fixed} fixes every region. */
  public Budget {
    fixed = fixed == null ? List.of(Region.values()) : fixed;
  }

  /** A budget whose regions are all fixed. */
  public Budget(
      int system,
      int tools,
      int memory,
      int conversation,
      int toolResults,
      int documents,
      int reply) {
    this(
        system,
        tools,
        memory,
        conversation,
        toolResults,
        documents,
        reply,
        List.of(Region.values()));
  }

  /**
   * The default for a model with this context window. A third of a small window stays free, for the
   * reply and for a provider whose tokenizer counts more than Pleat's.
   */
  public static Budget forWindow(int window) {
    int total = (int) Math.min(LARGEST_DEFAULT, window * 2L / 3);
    int extra = total - DEFAULT.total();
    if (extra <= 0) {
      return DEFAULT.scaledTo(total);
    }
    return new Budget(
        DEFAULT.system,
        DEFAULT.tools,
        DEFAULT.memory,
        DEFAULT.conversation + extra / 2,
        DEFAULT.toolResults + extra - extra / 2,
        DEFAULT.documents,
        DEFAULT.reply,
        List.of());
  }

  public int of(Region region) {
    return switch (region) {
      case SYSTEM -> system;
      case TOOLS -> tools;
      case MEMORY -> memory;
      case CONVERSATION -> conversation;
      case TOOL_RESULTS -> toolResults;
      case DOCUMENTS -> documents;
    };
  }

  public boolean lends(Region region) {
    return !fixed.contains(region);
  }

  /** The most that a whole prompt may hold. */
  public int total() {
    return system + tools + memory + conversation + toolResults + documents;
  }

  /**
   * The same proportions for a prompt of another size. The reply's room can shrink, but not grow.
   */
  public Budget scaledTo(int total) {
    double factor = (double) total / total();
    return new Budget(
        (int) (system * factor),
        (int) (tools * factor),
        (int) (memory * factor),
        (int) (conversation * factor),
        (int) (toolResults * factor),
        (int) (documents * factor),
        (int) (reply * Math.min(1, factor)),
        fixed);
  }

  /** This budget with some regions fixed at the given caps, and with this room for the reply. */
  public Budget fixing(Map<Region, Integer> caps, int replyTokens) {
    ToIntFunction<Region> cap = region -> caps.getOrDefault(region, of(region));
    return new Budget(
        cap.applyAsInt(Region.SYSTEM),
        cap.applyAsInt(Region.TOOLS),
        cap.applyAsInt(Region.MEMORY),
        cap.applyAsInt(Region.CONVERSATION),
        cap.applyAsInt(Region.TOOL_RESULTS),
        cap.applyAsInt(Region.DOCUMENTS),
        replyTokens,
        caps.keySet().stream().sorted().toList());
  }
}
