package dev.pleat.app.cli;

import static java.util.Objects.requireNonNull;

import dev.pleat.eval.replay.ReplayReport;
import dev.pleat.eval.report.Plots;
import dev.pleat.eval.report.Regressions;
import dev.pleat.eval.report.ReplayTable;
import dev.pleat.eval.report.Report;
import dev.pleat.eval.report.Table;
import dev.pleat.eval.strategy.Strategies;
import dev.pleat.json.Json;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs scenarios on the configured model, or replays recordings, and writes the report. */
@Command(
    name = "eval",
    description = "Compares ways of handling context on scenarios, or on your own logs.")
final class Eval implements Callable<Integer> {
  /** The application starts for its models and agents. It must reach no real data or recipient. */
  private static final List<String> IGNORED =
      List.of("pleat.redis-url", "pleat.database-url", "pleat.smtp-url");

  @CommandLine.Spec CommandLine.Model.@Nullable CommandSpec spec;

  @Parameters(
      paramLabel = "SOURCE",
      description =
          "Files or folders of scenarios or of recordings (Chat Completions logs), or names of shipped scenarios. Default: all that are shipped.")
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

  @Option(
      names = "--proxy",
      paramLabel = "NAME=URL",
      description = "Also measures a Chat Completions proxy, as in mine=http://127.0.0.1:8787/v1.")
  Map<String, String> proxies = new LinkedHashMap<>();

  @Option(
      names = "--upstream-port",
      paramLabel = "PORT",
      description = "The port on 127.0.0.1 to which each proxy forwards. Default: 8788.")
  int upstreamPort = 8788;

  @Override
  public Integer call() throws IOException {
    // A mistake is found before anything starts or any model is paid.
    strategies();
    checkProxies();
    if (EvalSources.of(sources).recordings().isEmpty()) {
      earlierScenarios();
    } else if (currentAgents) {
      throw new Failure("--current-agents is for scenarios. A recording names no agent.");
    } else {
      earlierReplay();
    }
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
    Optional<Report> earlier = earlierScenarios();
    write(report, Plots.page(report), Table.text(report));
    return regressions(earlier.map(old -> Regressions.between(old, report, tolerance)));
  }

  /** The same for a replay, which also fails if anything could not be replayed. */
  int publish(ReplayReport report) throws IOException {
    Optional<ReplayReport> earlier = earlierReplay();
    write(report, ReplayTable.page(report), ReplayTable.text(report));
    int exit = regressions(earlier.map(old -> Regressions.between(old, report, tolerance)));
    return report.problems().isEmpty() ? exit : 1;
  }

  /** The names of the built-in strategies to run. */
  List<String> strategies() {
    if (!Strategies.NAMES.containsAll(names)) {
      throw new Failure("--strategies takes any of " + String.join(", ", Strategies.NAMES) + ".");
    }
    return names.isEmpty() ? Strategies.NAMES : names;
  }

  private void checkProxies() {
    proxies.forEach(
        (name, url) -> {
          if (!name.matches("[\\w.-]+") || Strategies.NAMES.contains(name)) {
            throw new Failure(
                "A proxy needs a name of letters, digits and hyphens that no strategy has.");
          }
          if (!url.matches("https?://[\\w.\\[\\]:-]+(/[^\\s?#]*)?")) {
            throw new Failure("--proxy takes an address such as http://127.0.0.1:8787/v1.");
          }
        });
    if (upstreamPort < 1 || upstreamPort > 65_535) {
      throw new Failure("--upstream-port takes a port from 1 to 65535.");
    }
  }

  private void write(Object report, String page, String table) throws IOException {
    Files.writeString(out.resolve("report.json"), Json.tree(report).toPrettyString());
    Files.writeString(out.resolve("report.html"), page);
    System.out.println(Remote.printable(table));
    System.out.println("Wrote report.json and report.html in " + out);
  }

  /** Prints what got worse than the baseline, and gives the exit code. */
  private static int regressions(Optional<List<String>> found) {
    List<String> worse = found.orElse(List.of());
    worse.forEach(line -> System.out.println(Remote.printable("Regression in " + line)));
    return worse.isEmpty() ? 0 : 1;
  }

  private Optional<Report> earlierScenarios() {
    return earlier(Report.class, "scenarios", old -> old.model() != null && old.runs() != null);
  }

  private Optional<ReplayReport> earlierReplay() {
    return earlier(ReplayReport.class, "recordings", old -> old.sets() != null);
  }

  private <T> Optional<T> earlier(Class<T> type, String of, Predicate<T> complete) {
    if (baseline == null) {
      return Optional.empty();
    }
    Failure unusable =
        new Failure(baseline + " is not the report.json of an earlier evaluation of " + of + ".");
    try {
      T report = Json.MAPPER.readValue(baseline.toFile(), type);
      if (report == null || !complete.test(report)) {
        throw unusable;
      }
      return Optional.of(report);
    } catch (IOException e) {
      throw unusable;
    }
  }
}
