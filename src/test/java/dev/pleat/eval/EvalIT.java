package dev.pleat.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.testing.ModelServer;
import dev.pleat.testing.PleatServer;
import dev.pleat.testing.Samples;
import dev.pleat.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvalIT {
  @TempDir Path folder;

  private PleatServer eval(String... arguments) {
    return PleatServer.launch(
        Stream.concat(Stream.of("eval", "--out", folder.toString()), Stream.of(arguments)).toList(),
        folder.resolve("unused"),
        Map.of());
  }

  @Test
  void theMainJobExportsReplaysAndFailsAgainstItsBaselineOnceItsRubricChanges() throws IOException {
    String exported;
    try (PleatServer server = PleatServer.start("demo", folder.resolve("data"), Map.of())) {
      List<String> chat =
          List.of(
              "chat",
              Samples.MAIN_JOB,
              "--agent",
              "launchpad",
              "--thread",
              "job",
              "--approve",
              "--url",
              server.url());
      assertThat(PleatServer.launch(chat, folder, Map.of()).exitCode()).isZero();
      assertThat(server.get("/v1/threads/other/scenario").statusCode()).isEqualTo(404);
      exported = server.json("/v1/threads/job/scenario").toString();
    }
    Path scenario = Files.writeString(folder.resolve("job.json"), exported);

    PleatServer first = eval(scenario.toString(), "--current-agents");
    assertThat(first.exitCode()).as(first::log).isZero();
    assertThat(first.log())
        .contains(
            "Model: stand-in", "not a language model", "job, full: passed", "job, pleat: passed");
    assertThat(folder.resolve("report.html")).content().contains("<svg");
    assertThat(folder.resolve("unused")).doesNotExist();

    ObjectNode stricter = Json.read(exported, ObjectNode.class);
    stricter.withArray("/rubric/answers/0/contains").add("never said");
    Files.writeString(scenario, stricter.toString());
    PleatServer second =
        eval(
            scenario.toString(),
            "--strategies",
            "pleat",
            "--baseline",
            folder.resolve("report.json").toString());
    assertThat(second.exitCode()).isOne();
    assertThat(second.log()).contains("Regression in job under pleat: it no longer succeeds");
  }

  @Test
  void sigtermInTheMidstOfAReplyStopsItWithOneLine() {
    Script stalled = new Script().otherwiseStream(prompt -> Script.stalling("Let me see"));
    try (ModelServer model = ModelServer.start(stalled)) {
      PleatServer run =
          PleatServer.launch(
              List.of("eval", "order-status", "--out", folder.toString()),
              folder,
              model.settings());
      await().atMost(Duration.ofMinutes(3)).until(() -> !stalled.prompts().isEmpty());

      run.close();

      assertThat(run.log().lines())
          .containsExactly("Stopped before the end. No report was written.");
      assertThat(run.exitCode()).isEqualTo(143);
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aFolderOfLogsIsReplayedAndALineThatCannotBeFailsTheRunByName() throws IOException {
    Path logs = Files.createDirectory(folder.resolve("logs"));
    String talk =
        """
        {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}
        """;
    Path file = Files.writeString(logs.resolve("talks.jsonl"), talk);

    PleatServer first = eval(logs.toString());
    assertThat(first.exitCode()).as(first::log).isZero();
    assertThat(first.log()).containsPattern("full +1.00x +0 of 0").containsPattern("pleat +\\d");

    Files.writeString(file, talk.replace("Hi", "Hi ".repeat(50)) + "{\"messages\": 3}\n");
    PleatServer second =
        eval(logs.toString(), "--baseline", folder.resolve("report.json").toString());
    assertThat(second.exitCode()).isOne();
    assertThat(second.log())
        .contains(
            "talks.jsonl:2: It has no list of messages.",
            "Regression in talks under full: cache-adjusted tokens rose");
  }

  @Test
  void anUnknownScenarioIsRefusedWithTheNamesOfThoseShipped() {
    PleatServer run = eval("no-such");

    assertThat(run.exitCode()).isOne();
    assertThat(run.log()).contains("There is no scenario at no-such", "early-rule");
  }
}
