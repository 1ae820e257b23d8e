package dev.pleat;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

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
          Map.entry("route", "tool thread"),
          Map.entry("thread", "model"),
          Map.entry("tool", "thread model"),
          Map.entry("context", "tool thread model"),
          Map.entry("agent", "context tool thread model"),
          Map.entry("knowledge", "sql tool thread model"),
          Map.entry("store", "sql thread model"),
          Map.entry("provider", "model"),
          Map.entry("connector", "tool thread model"),
          Map.entry("api", "route knowledge agent context tool thread model"),
          Map.entry("marketing", "route sql tool thread model"),
          Map.entry("eval", "agent context tool thread model"));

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
        if (target.startsWith("dev.pleat.") && !allowed.contains(topPackage(target))) {
          wrong.add(dependency.getDescription());
        }
      }
    }
    assertThat(wrong).isEmpty();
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
