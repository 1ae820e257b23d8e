package dev.pleat.context;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pleat.text.Excerpt;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Constraints;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.Memory;
import dev.pleat.thread.MissionLine;
import dev.pleat.thread.Note;
import dev.pleat.thread.Pointer;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Root;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.thread.Turn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Renders the root and message tiers into the system prompt, the parts that change least first. */
public final class MemoryBlock {
  private static final String OLDER_LINES = "- (older lines are left out; recall finds them)";
  private static final String MORE_POINTERS =
      "- (more are listed by the resource tool, called with no id)";
  private static final String UNSEEN = "Results you have not seen (read them with query_result): ";

  private static final String LIFTED =
      "Lifted constraints\nThe user has since lifted these, which they can do outside the chat. They no longer hold, whatever the messages say. Any that was changed is pinned above in its new words.";

  private MemoryBlock() {}

  /**
   * The block for a new turn. What the agent did in earlier turns is still in the transcript, so
   * the text stays as it is, and the prompt cache with it, unless something that it says no longer
   * holds.
   */
  public static Event.Briefed forNewTurn(
      ThreadState state, List<Memory.Section> briefings, Shares shares) {
    Event.Briefed last = state.memory();
    Event.Briefed fresh = of(state, briefings, shares);
    Memory before = last.memory();
    Memory now = fresh.memory();
    // The agent's own pin is shown by its tool's result.
    boolean sameRules =
        now.lifted().equals(before.lifted())
            && now.constraints().containsAll(before.constraints())
            && now.constraints().stream()
                .allMatch(
                    each ->
                        each.by() == Constraint.PinnedBy.AGENT
                            || before.constraints().contains(each));
    // A turn that folded has lost some of its steps, so its request now needs a line.
    boolean folded =
        turnsThatFolded(state.root().missionLog()).contains(state.counts().turns() - 1);
    boolean stands =
        sameRules
            && !folded
            && !lacksCallsElsewhere(state)
            && before.phase().equals(now.phase())
            && before.briefings().equals(now.briefings())
            && before.gates().isEmpty()
            && before.unseen().isEmpty()
            && last.shown().tokens() + Tokens.FRAMING <= shares.budget().memory();
    return stands ? new Event.Briefed(fresh.memory(), last.shown()) : fresh;
  }

  public static Event.Briefed of(ThreadState state, List<Memory.Section> briefings, Shares shares) {
    Root root = state.root();
    Turn turn = state.activeTurn();
    List<Memory.Section> sections = fitted(briefings, shares.briefings());
    String stable =
        sections.stream().map(MemoryBlock::text).collect(joining())
            + constraints(root.constraints().pinned())
            + notes(root.notes());
    String volatileEnd = turn(turn, root.manifest(), shares.turn());
    int left =
        shares.budget().memory()
            - Tokens.count(stable)
            - Tokens.count(volatileEnd)
            - Tokens.FRAMING;
    List<Constraint> lifted = root.constraints().noLongerHeld();
    String lifts = lifts(lifted, Math.min(left, shares.constraints()));
    left -= Tokens.count(lifts);
    String text =
        stable
            + lifts
            + mission(
                outOfView(root.missionLog(), state.transcript()), Math.min(left, shares.mission()))
            + volatileEnd;
    Memory memory =
        new Memory(
            root.phase(),
            sections,
            root.constraints().pinned(),
            lifted,
            root.notes(),
            root.mission(),
            root.missionKinds(),
            turn.gates(),
            turn.unseen().stream().map(Event.PutAway::handle).toList(),
            root.manifest());
    return new Event.Briefed(memory, new PromptText(text, Tokens.count(text)));
  }

  /** Whether another branch made a call that the block does not have. Nothing else shows those. */
  public static boolean lacksCallsElsewhere(ThreadState state) {
    List<String> known = state.memory().memory().mission();
    return state.root().missionLog().stream()
        .filter(line -> line.kind() == MissionLine.Kind.ELSEWHERE)
        .anyMatch(
            line ->
                Collections.frequency(known, line.text())
                    < Collections.frequency(state.root().mission(), line.text()));
  }

  /** Whether these constraints fit in the given number of tokens. */
  public static boolean fits(Constraints constraints, int tokens) {
    return Tokens.fits(constraints(constraints.pinned()), tokens);
  }

  public static boolean fits(List<Note> notes, Shares shares) {
    return bytes(notes) <= shares.noteBytes() && Tokens.fits(notes(notes), shares.notes());
  }

  public static int bytes(List<Note> notes) {
    return notes.stream().mapToInt(each -> (each.key() + each.text()).getBytes(UTF_8).length).sum();
  }

  private static String constraints(List<Constraint> pinned) {
    List<String> lines =
        pinned.stream()
            .map(
                each ->
                    line(each.id(), each.quote())
                        + (each.check() == null
                            ? ""
                            : " (enforced on " + each.check().tool() + ")"))
            .toList();
    return section(
        "Pinned constraints\nThe user's own words. Keep to them in everything you do.", lines);
  }

  /** The transcript may still show a constraint, and its pinning, long after it was lifted. */
  private static String lifts(List<Constraint> lifted, int tokens) {
    List<String> newestFirst =
        new ArrayList<>(
            lifted.stream().map(each -> line(each.id(), Excerpt.of(each.quote(), 200))).toList());
    Collections.reverse(newestFirst);
    return section(
        LIFTED,
        asManyAsFit(
            newestFirst,
            tokens - Tokens.count(section(LIFTED, List.of(""))),
            "- (and older ones)"));
  }

  private static String line(String id, String quote) {
    return "- [" + id + "] " + quote;
  }

  /** A note can hold a tool's text, so its lines are indented: none can pass for a heading. */
  private static String notes(List<Note> notes) {
    return section(
        "Notes",
        notes.stream()
            .map(each -> "- " + each.key() + ": " + each.text().replaceAll("\\R", "\n  "))
            .toList());
  }

  private static Set<Integer> turnsThatFolded(List<MissionLine> log) {
    return log.stream()
        .filter(line -> line.kind() == MissionLine.Kind.PHASE)
        .map(MissionLine::turn)
        .collect(toSet());
  }

  /** The lines about work that the transcript no longer shows. */
  private static List<String> outOfView(List<MissionLine> log, Transcript transcript) {
    List<Item.Step> steps = transcript.steps().stream().filter(Item.Step::usesTools).toList();
    Set<String> handles = steps.stream().flatMap(step -> step.handles().stream()).collect(toSet());
    Set<Integer> turns = steps.stream().map(Item::turn).collect(toSet());
    turns.retainAll(transcript.requests().stream().map(Item::turn).collect(toSet()));
    turns.removeAll(turnsThatFolded(log));
    return log.stream()
        .filter(
            line ->
                switch (line.kind()) {
                  case ACTION -> !handles.contains(line.handle());
                  case ANSWERED, UNFINISHED -> !turns.contains(line.turn());
                  case PHASE, ELSEWHERE -> true;
                })
        .map(MissionLine::text)
        .toList();
  }

  private static String mission(List<String> log, int tokens) {
    List<String> newestFirst = new ArrayList<>(log.stream().map(line -> "- " + line).toList());
    Collections.reverse(newestFirst);
    List<String> lines =
        asManyAsFit(
            newestFirst, tokens - Tokens.count(section("Mission log", List.of(""))), OLDER_LINES);
    Collections.reverse(lines);
    return section("Mission log", lines);
  }

  private static String turn(Turn turn, List<Pointer> manifest, int tokens) {
    List<String> lines = new ArrayList<>();
    if (!turn.gates().isEmpty()) {
      lines.add("Gates passed: " + String.join(", ", turn.gates()));
    }
    if (!turn.unseen().isEmpty()) {
      lines.add(UNSEEN + turn.unseen().stream().map(MemoryBlock::unseen).collect(joining(", ")));
    }
    int room = tokens - Tokens.count(section("This turn", List.of("")));
    if (!lines.isEmpty()) {
      lines =
          new ArrayList<>(
              List.of(Tokens.clip(String.join("\n", lines), room, "[cut; recall finds the rest]")));
      room -= Tokens.count(lines.get(0)) + 1;
    }
    List<String> pointers =
        new ArrayList<>(
            manifest.stream().map(each -> "- " + each.reference() + " " + each.name()).toList());
    Collections.reverse(pointers);
    lines.addAll(asManyAsFit(pointers, room, MORE_POINTERS));
    return section("This turn", lines);
  }

  private static String unseen(Event.PutAway result) {
    return result.handle() + " (" + result.tool() + (result.failed() ? ", failed)" : ")");
  }

  /** The first lines that fit, followed by a marker if there were more. */
  private static List<String> asManyAsFit(List<String> lines, int tokens, String marker) {
    List<String> kept = new ArrayList<>();
    int left = tokens - Tokens.count(marker) - 1;
    for (String line : lines) {
      int cost = Tokens.count(line) + 1;
      if (cost > left) {
        if (left >= 0) {
          kept.add(marker);
        }
        break;
      }
      left -= cost;
      kept.add(line);
    }
    return kept;
  }

  private static List<Memory.Section> fitted(List<Memory.Section> briefings, int tokens) {
    int cap =
        Shares.fairCap(
            briefings.stream().map(each -> Tokens.estimate(text(each))).toList(), tokens);
    List<Memory.Section> sections = new ArrayList<>();
    for (Memory.Section each : briefings) {
      int room = cap - Tokens.count(text(new Memory.Section(each.title(), "")));
      boolean whole = Tokens.fits(text(each), cap);
      String marker = "[cut to fit; ask the user if the rest matters]";
      sections.add(
          whole
              ? each
              : new Memory.Section(each.title(), Tokens.clip(each.text(), room - 1, marker)));
    }
    return sections;
  }

  private static String text(Memory.Section section) {
    return section(section.title(), List.of(section.text()));
  }

  private static String section(String heading, List<String> lines) {
    return lines.isEmpty() ? "" : "\n\n# " + heading + "\n" + String.join("\n", lines);
  }
}
