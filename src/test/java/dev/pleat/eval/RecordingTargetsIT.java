package dev.pleat.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.eval.replay.ReplayReport;
import dev.pleat.json.Json;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the default settings to the targets that {@code bench/run recordings} prints. */
class RecordingTargetsIT {
  @Test
  void pleatReachesItsTargetsOnEachSetOfRecordings(@TempDir Path folder) throws IOException {
    String recordings = SharedData.file("recordings").toAbsolutePath().toString();
    PleatServer run =
        PleatServer.launch(
            List.of("eval", recordings, "--strategies", "pleat", "--out", folder.toString()),
            folder,
            Map.of("PLEAT_MODEL_WINDOW", "200000"));
    assertThat(run.exitCode()).as(run::log).isZero();
    ReplayReport report =
        Json.read(Files.readString(folder.resolve("report.json")), ReplayReport.class);
    JsonNode targets = Json.MAPPER.readTree(Path.of("bench/recordings-targets.json").toFile());

    assertThat(report.budget()).isEqualTo(64_000);
    assertThat(report.notes()).noneMatch(note -> note.contains("not run"));
    assertThat(report.sets())
        .extracting(ReplayReport.Totals::set, set -> set.figures().copying())
        .containsExactlyInAnyOrder(
            tuple("airline", 309L),
            tuple("bugfix", 157L),
            tuple("github", 19L),
            tuple("coding", 99L));
    assertThat(report.sets())
        .allSatisfy(
            set -> {
              JsonNode target = targets.path(set.set());
              assertThat(Math.round(set.ratio() * 100) / 100.0)
                  .as("cost")
                  .isLessThanOrEqualTo(target.path("cost").asDouble());
              assertThat(set.figures().blind())
                  .as("blind steps")
                  .isLessThanOrEqualTo(target.path("blind").asLong());
            });
  }
}
