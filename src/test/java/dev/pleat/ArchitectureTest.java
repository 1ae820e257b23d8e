package dev.pleat;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pleat.app.StartupProblem;
import dev.pleat.app.cli.Failure;
import dev.pleat.app.cli.Remote;
import dev.pleat.app.cli.Serve;
import dev.pleat.context.Tokens;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.pleat");

  private static final String ANYONE_MAY_IMPORT = "json text async";

  private static final Map<String, String> MAY_IMPORT =
      Map.ofEntries(
          Map.entry("json", ""),
          Map.entry("text", ""),
          Map.entry("async", ""),
          Map.entry("model", ""),
          Map.entry("sql", ""),
          Map.entry("outbound", ""),
          Map.entry("schedule", "outbound sql agent thread"),
          Map.entry("route", "tool thread"),
          Map.entry("thread", "model"),
          Map.entry("rule", "thread model"),
          Map.entry("tool", "rule thread model"),
          Map.entry("context", "tool rule thread model"),
          Map.entry("agent", "context sql tool rule thread model"),
          Map.entry("knowledge", "sql tool thread model"),
          Map.entry("store", "sql thread model"),
          Map.entry("provider", "model"),
          Map.entry("connector", "schedule tool rule thread model"),
          Map.entry("credential", "sql tool thread"),
          Map.entry("usage", "sql thread model"),
          Map.entry("approval", "sql thread"),
          Map.entry(
              "api",
              "route approval credential usage knowledge agent context tool rule thread model"),
          Map.entry("pack", "route tool model"),
          Map.entry("marketing", "outbound pack route sql tool thread model"),
          Map.entry("eval", "agent context tool rule thread model"));

  /** What any pack may use beyond its packages above. */
  private static final Set<Class<?>> OFFERED_TO_PACKS =
      Set.of(StartupProblem.class, Serve.class, Remote.class, Failure.class, Tokens.class);

  private static final Pattern MARKETING_WORDS =
      Pattern.compile(
          "(?i)marketing|marketer|(?<![a-z])shop|campaign|outbox|launchpad|(?<![a-z])compass|journey|opportunit|send_test|[\"']/r[/\"']|/v1/(segments|templates|imports|customers|brand)");

  @Test
  void eachPackageImportsOnlyWhatItMay() {
    List<String> wrong = new ArrayList<>();
    for (var type : SOURCE) {
      String from = topPackage(type.getPackageName());
      if (from.equals("app")) {
        continue;
      }
      assertThat(MAY_IMPORT).containsKey(from);
      List<String> allowed =
          List.of(String.join(" ", from, ANYONE_MAY_IMPORT, MAY_IMPORT.get(from)).split(" "));
      for (var dependency : type.getDirectDependenciesFromSelf()) {
        String target = dependency.getTargetClass().getPackageName();
        boolean offered =
            from.equals("marketing")
                && OFFERED_TO_PACKS.stream().anyMatch(dependency.getTargetClass()::isEquivalentTo);
        if (target.startsWith("dev.pleat.") && !offered && !allowed.contains(topPackage(target))) {
          wrong.add(dependency.getDescription());
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void nothingOutsideMarketingDependsOnIt() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.pleat.marketing..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.pleat.marketing..")
        .check(SOURCE);
  }

  @Test
  void marketingStartsNothingByItself() {
    noClasses()
        .that()
        .resideInAPackage("dev.pleat.marketing..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Startup.class, StartupEvent.class, Observes.class)
        .check(SOURCE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"src/main/java", "src/main/resources/META-INF/resources", "src/main/types"})
  void noSourceOutsideMarketingNamesIt(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of(folder))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.toString().contains("marketing")) {
          Files.readAllLines(file).forEach(line -> lines.add(file + ": " + line));
        }
      }
    }
    assertThat(lines).isNotEmpty();
    assertThat(lines.stream().filter(MARKETING_WORDS.asPredicate()))
        .allMatch(line -> line.endsWith("DEFAULT = \"marketing\";"));
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(SOURCE.stream().map(type -> type.getPackage()).distinct())
        .isNotEmpty()
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class), "has @NullMarked");
  }

  @Test
  void onlyStartUpAndTheCommandLineWaitOnAPipeline() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.pleat.app..")
        // It reads a program's output on a thread of its own, and waits there to hold the program
        // back.
        .and()
        .doNotHaveSimpleName("ProcessTransport")
        .should()
        .dependOnClassesThat()
        .haveSimpleName("UniAwait")
        .check(SOURCE);
  }

  @Test
  void noClassIsNamedForNothing() {
    classes().should().haveNameNotMatching(".*(Manager|Helper|Utils?)").check(SOURCE);
  }

  private static String topPackage(String name) {
    return name.replaceFirst("dev\\.pleat\\.(\\w+).*", "$1");
  }
}
