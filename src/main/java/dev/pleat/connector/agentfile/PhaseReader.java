package dev.pleat.connector.agentfile;

import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Suggestion;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Phase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an agent file's phases, looks up their tools, and checks that each can be reached. */
final class PhaseReader {
  private static final Pattern SENTENCE_END = Pattern.compile("(?<=[.!?])\\s|(?<=。)|\\n\\s*\\n");

  private final ToolCatalog catalog;
  private final SourceTools sources;
  private final Set<String> extras = new LinkedHashSet<>();
  private final List<Phase> all = new ArrayList<>();
  private final String start;

  PhaseReader(FileEntry root, ToolCatalog catalog, SourceTools sources) {
    this.sources = sources;
    this.catalog = catalog;
    extras.addAll(offer(root.each("builtins")));
    root.each("phases").forEach(entry -> all.add(phase(entry)));
    if (all.isEmpty()) {
      List<String> tools = withoutExtras(catalog.chooseOwn());
      List<String> notes = notesOn(sources.keys().stream());
      all.add(new Phase(Agent.ONLY_PHASE, "", "", tools, List.of(), List.of(), notes));
    }
    List<String> names = all.stream().map(Phase::name).toList();
    start = root.text("start").orElse(names.get(0));
    if (!names.contains(start)) {
      throw root.get("start").mistake("Unknown phase. " + Suggestion.among(start, names));
    }
    if (sources.isComplete()) {
      checkGates(root);
    }
  }

  String start() {
    return start;
  }

  List<Phase> all() {
    return List.copyOf(all);
  }

  List<String> extras() {
    return List.copyOf(extras);
  }

  private Phase phase(FileEntry entry) {
    String instructions = entry.text("instructions").orElse("");
    String purpose = entry.text("purpose").orElse(SENTENCE_END.split(instructions, 2)[0]);
    return new Phase(
        entry.key(),
        purpose.replaceAll("\\s+", " "),
        instructions,
        withoutExtras(offer(entry.each("tools"))),
        entry.each("requires").stream().map(this::gate).distinct().toList(),
        entry.texts("model"),
        notesOn(
            entry.texts("tools").stream()
                .filter(tool -> tool.contains(":"))
                .map(tool -> tool.split(":", 2)[0])));
  }

  private List<String> notesOn(Stream<String> sourceKeys) {
    return sourceKeys.distinct().flatMap(key -> sources.noteOn(key).stream()).toList();
  }

  /** Extras are offered in every phase, so no phase lists them again. */
  private List<String> withoutExtras(List<String> tools) {
    return tools.stream().filter(tool -> !extras.contains(tool)).toList();
  }

  private List<String> offer(List<FileEntry> references) {
    Set<String> names = new LinkedHashSet<>();
    for (FileEntry reference : references) {
      if (reference.text().equals(Agent.DELEGATE)) {
        extras.add(Agent.DELEGATE);
      } else if (!Agent.RESERVED.contains(reference.text())) {
        names.addAll(catalog.choose(reference));
      }
    }
    return List.copyOf(names);
  }

  private String gate(FileEntry reference) {
    if (Agent.RESERVED.contains(reference.text()) || reference.text().endsWith("*")) {
      throw reference.mistake("A gate is one tool that some phase lists. Name that tool.");
    }
    // No tool has a name with a colon, so the gate stays shut while its tool is missing.
    return catalog.choose(reference).stream().findFirst().orElse(reference.text());
  }

  /** A phase can be reached if all its gates are tools of phases that can be reached. */
  private void checkGates(FileEntry root) {
    Set<String> usable = new HashSet<>(extras);
    int before;
    do {
      before = usable.size();
      for (Phase phase : all) {
        if (phase.name().equals(start) || usable.containsAll(phase.requires())) {
          usable.addAll(phase.tools());
        }
      }
    } while (usable.size() > before);

    for (FileEntry phase : root.each("phases")) {
      for (FileEntry gate : phase.each("requires")) {
        if (!usable.contains(gate(gate))) {
          throw gate.mistake(
              "The phase \"%s\" is unreachable: no phase that can come before it has \"%s\". Add that tool to an earlier phase, or remove the gate."
                  .formatted(phase.key(), gate.text()));
        }
      }
    }
  }
}
