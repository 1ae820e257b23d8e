package dev.pleat.app.cli;

import static java.util.stream.Collectors.joining;

import dev.pleat.eval.recording.RecordingFile;
import dev.pleat.eval.scenario.Scenario;
import dev.pleat.eval.scenario.Scenarios;
import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What {@code pleat eval} was asked to run: scenarios or files of recordings, never both.
 *
 * @param ignored whatever else is in a folder of recordings
 */
record EvalSources(List<Scenario> scenarios, List<RecordingFile> recordings, List<Path> ignored) {

  /** With no sources, it is every shipped scenario. */
  static EvalSources of(List<String> sources) {
    EvalSources found = new EvalSources(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    if (sources.isEmpty()) {
      found.scenarios.addAll(Scenarios.shipped());
    }
    sources.forEach(found::add);
    if (!found.scenarios.isEmpty() && !found.recordings.isEmpty()) {
      throw new Failure(
          "Scenarios and recordings have different reports. Run %s apart from %s."
              .formatted(found.scenarios.get(0).name(), found.recordings.get(0).path()));
    }
    requireDistinct("scenarios", found.scenarios.stream().map(Scenario::name).toList());
    requireDistinct("files", found.recordings.stream().map(RecordingFile::set).toList());
    return found;
  }

  private static void requireDistinct(String what, List<String> names) {
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw new Failure("Two of these " + what + " have the same name: " + name + ".");
      }
    }
  }

  private void add(String source) {
    Path path = Path.of(source);
    int before = scenarios.size() + recordings.size();
    try {
      if (Files.exists(path)) {
        add(path);
      } else {
        Scenarios.shipped().stream()
            .filter(each -> each.name().equals(source))
            .forEach(scenarios::add);
      }
    } catch (Refusal refusal) {
      throw new Failure(Remote.printable(refusal.getMessage()));
    } catch (IOException e) {
      throw new Failure(source + " cannot be read as UTF-8 text.");
    }
    if (scenarios.size() + recordings.size() == before) {
      throw new Failure(
          "There is no scenario at %s, and no recording (.jsonl, .jsonl.gz or .json). These scenarios are shipped: %s."
              .formatted(
                  source, Scenarios.shipped().stream().map(Scenario::name).collect(joining(", "))));
    }
  }

  /** In a folder with recordings, every JSON file counts as one, so a broken one is reported. */
  private void add(Path path) throws IOException {
    List<Path> files = List.of(path);
    if (Files.isDirectory(path)) {
      try (Stream<Path> all = Files.list(path)) {
        files = all.sorted().toList();
      }
    }
    if (files.stream().noneMatch(RecordingFile::holdsRecordings)) {
      scenarios.addAll(Scenarios.in(path));
      return;
    }
    for (Path file : files) {
      if (RecordingFile.hasItsExtension(file)) {
        recordings.add(new RecordingFile(file));
      } else {
        ignored.add(file);
      }
    }
  }
}
