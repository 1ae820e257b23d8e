package dev.pleat.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pleat.eval.Plots;
import dev.pleat.eval.Regressions;
import dev.pleat.eval.Report;
import dev.pleat.eval.Scenario;
import dev.pleat.eval.Scenarios;
import dev.pleat.eval.Strategy;
import dev.pleat.eval.Table;
import dev.pleat.json.Json;
import dev.pleat.tool.Refusal;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs scenarios on the configured model, and writes the report. */
@Command(
    name = "eval",
    description = "Runs scenarios under several ways of handling context, and writes a report.")
final class Eval implements Callable<Integer> {
  /** The application starts for its models and agents. It must reach no real data or recipient. */
  private static final List<String> IGNORED =
      List.of("pleat.redis-url", "pleat.database-url", "pleat.smtp-url");

  @CommandLine.Spec CommandLine.Model.@Nullable CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      description = "Files, folders or names of shipped scenarios. Default: all that are shipped.")
  List<String> sources = new ArrayList<>();

  @Option(
      names = "--strategies",
      split = ",",
      paramLabel = "NAME",
      description = "Of full, trim, summary, mask and pleat. Default: all.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--out",
      description = "The folder for report.json and report.html. Default: eval-report.")
  Path out = Path.of("eval-report");

  @Option(
      names = "--baseline",
      description = "An earlier report.json. Exits with 1 if anything got worse.")
  @Nullable Path baseline;

  @Option(
      names = "--tolerance",
      description = "The percentage by which tokens and cost may grow. Default: 5.")
  double tolerance = 5;

  @Option(
      names = "--current-agents",
      description = "Uses each agent as it is defined now, not as it was recorded.")
  boolean currentAgents;

  @Override
  public Integer call() throws IOException {
    // A mistake is found before anything starts or any model is paid.
    strategies();
    scenarios();
    earlier();
    try {
      Files.createDirectories(out);
    } catch (IOException e) {
      throw new Failure("The report cannot be written to " + out + ".");
    }
    try (Scratch scratch = new Scratch("pleat-eval")) {
      return runApplication(scratch.folder());
    }
  }

  private int runApplication(Path dataDir) {
    System.setProperty("pleat.data-dir", dataDir.toString());
    System.setProperty("quarkus.http.host-enabled", "false");
    System.setProperty("quarkus.log.level", "WARN");
    IGNORED.forEach(setting -> System.setProperty(setting, ""));
    List<String> given = requireNonNull(spec).root().commandLine().getParseResult().originalArgs();
    AtomicInteger exit = new AtomicInteger();
    Quarkus.run(
        EvalRun.class,
        (code, failure) -> {
          exit.set(code);
          if (failure != null) {
            Serve.explain(failure);
          }
        },
        given.subList(1, given.size()).toArray(String[]::new));
    return exit.get();
  }

  /** Writes and prints the report, and gives the exit code. */
  int publish(Report report) throws IOException {
    // The baseline may be the file that is about to be replaced.
    Optional<Report> earlier = earlier();
    Files.writeString(out.resolve("report.json"), Json.tree(report).toPrettyString());
    Files.writeString(out.resolve("report.html"), Plots.page(report));
    System.out.println(Remote.printable(Table.text(report)));
    System.out.println("Wrote report.json and report.html in " + out);
    List<String> worse =
        earlier.map(old -> Regressions.between(old, report, tolerance)).orElse(List.of());
    worse.forEach(line -> System.out.println(Remote.printable("Regression in " + line)));
    return worse.isEmpty() ? 0 : 1;
  }

  List<Strategy> strategies() {
    List<Strategy> all = List.of(Strategy.values());
    List<String> known = all.stream().map(Strategy::label).toList();
    if (!known.containsAll(names)) {
      throw new Failure("--strategies takes any of " + String.join(", ", known) + ".");
    }
    return all.stream().filter(each -> names.isEmpty() || names.contains(each.label())).toList();
  }

  List<Scenario> scenarios() {
    List<Scenario> chosen =
        sources.isEmpty()
            ? Scenarios.shipped()
            : sources.stream().flatMap(source -> read(source).stream()).toList();
    if (chosen.stream().map(Scenario::name).distinct().count() < chosen.size()) {
      throw new Failure("Two of these scenarios have the same name.");
    }
    return chosen;
  }

  private static List<Scenario> read(String source) {
    try {
      List<Scenario> found =
          Files.exists(Path.of(source))
              ? Scenarios.in(Path.of(source))
              : Scenarios.shipped().stream().filter(each -> each.name().equals(source)).toList();
      if (found.isEmpty()) {
        throw new Failure(
            "There is no scenario at "
                + source
                + ". These are shipped: "
                + Scenarios.shipped().stream().map(Scenario::name).collect(joining(", "))
                + ".");
      }
      return found;
    } catch (Refusal refusal) {
      throw new Failure(Remote.printable(refusal.getMessage()));
    } catch (IOException e) {
      throw new Failure(source + " cannot be read as UTF-8 text.");
    }
  }

  private Optional<Report> earlier() {
    if (baseline == null) {
      return Optional.empty();
    }
    Failure unusable = new Failure(baseline + " is not the report.json of an earlier evaluation.");
    try {
      Report report = Json.MAPPER.readValue(baseline.toFile(), Report.class);
      if (report == null || report.model() == null || report.runs() == null) {
        throw unusable;
      }
      return Optional.of(report);
    } catch (IOException e) {
      throw unusable;
    }
  }
}
