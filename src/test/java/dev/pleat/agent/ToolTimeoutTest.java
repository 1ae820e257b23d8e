package dev.pleat.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.Script;
import dev.pleat.testing.TestAgent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ToolTimeoutTest {
  record Nothing() {}

  @ParameterizedTest
  @EnumSource
  void aToolThatTimesOutGivesUpTheDatabasesWriter(Dialect dialect) {
    String endless =
        "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r";
    Traits traits = Traits.READS.within(Duration.ofMillis(500));
    try (Database database = Databases.fresh(dialect)) {
      database.change(sql -> sql.number("SELECT 1"));
      Tool count =
          TypedTool.of(
              "count",
              "Counts.",
              Nothing.class,
              traits,
              (none, call) -> Outcome.json(database.write(sql -> sql.number(endless))));
      Script model = new Script().then(Script.call("count", "{}"));

      new TestAgent().asyncTool("count", traits, count::run).on(model).say("Count.");

      assertThat(model.lastSeen()).contains("timeout");
      assertThat(
              database
                  .run(() -> database.write(sql -> sql.number("SELECT 7")))
                  .await()
                  .atMost(Duration.ofSeconds(20)))
          .isEqualTo(7);
    }
  }
}
