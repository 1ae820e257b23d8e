package dev.pleat.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import dev.pleat.connector.agentfile.AgentFile;
import dev.pleat.connector.agentfile.AgentReader;
import dev.pleat.connector.agentfile.Connections;
import dev.pleat.connector.agentfile.ScheduleReader;
import dev.pleat.marketing.sending.HookServer;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.outbound.Hmac;
import dev.pleat.outbound.Mailbox;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.testing.Stores;
import dev.pleat.testing.TestClock;
import dev.pleat.testing.TestEngine;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agent;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Two replicas, which share a database and a store of threads. */
@ParameterizedClass
@EnumSource(Dialect.class)
class TimekeeperTest {
  private static final String MONDAY = "2026-03-16T08:00:00Z";

  private final GreenMail mail = new GreenMail(ServerSetupTest.SMTP.dynamicPort());

  @Parameter Dialect dialect;
  @TempDir Path folder;

  private final TestClock clock = new TestClock("2026-03-10T12:00:00Z");
  private final Vertx vertx = Vertx.vertx();
  private final AtomicInteger modelCalls = new AtomicInteger();
  private final ThreadStore store = Stores.embedded();
  private final List<TestEngine> engines = new ArrayList<>();
  private Database database;
  private HookServer hook;
  private List<Timekeeper> replicas;
  private volatile boolean modelWorks = true;

  private AgentFile file(String schedule) throws IOException {
    return AgentFile.at(
        Files.writeString(
            folder.resolve("desk.yaml"),
            "id: desk\ninstructions: Report on {context.team}.\nschedules:\n  - "
                + schedule
                + "\n"));
  }

  @BeforeEach
  void start() throws IOException {
    database = Databases.fresh(dialect);
    hook = new HookServer();
    mail.start();
    AgentFile file =
        file(
            """
      {name: Résumé, cron: "0 8 * * MON", zone: Europe/London, message: Sum up., context: {team: Billing},
          email: "ann@example.com, bo@example.com", webhook: {url: "${HOOK}", secret: hush}}""");
    List<Schedule> schedules =
        new ScheduleReader(Map.of("HOOK", hook.url().toString()), "local").readAll(List.of(file));
    Agent agent =
        new AgentReader(List.of(), new Connections(vertx, Map.of(), UserTokens.NONE)).read(file);
    Mailbox mailbox =
        Mailbox.of(
            URI.create("smtp://127.0.0.1:" + mail.getSmtp().getPort()),
            "pleat@example.com",
            Courier.TIMEOUT);
    for (int i = 0; i < 2; i++) {
      engines.add(new TestEngine(store, agent, model()));
    }
    replicas =
        engines.stream()
            .map(
                each ->
                    new Timekeeper(
                        schedules,
                        each.engine(),
                        database,
                        new Courier(vertx, Optional.of(mailbox), clock),
                        clock))
            .toList();
    settle();
  }

  private Model model() {
    return new Model() {
      @Override
      public String name() {
        return "test";
      }

      @Override
      public Multi<Chunk> stream(Prompt prompt) {
        modelCalls.incrementAndGet();
        return modelWorks
            ? Multi.createFrom()
                .item(
                    Reply.of("Quiet in Billing: " + prompt.system().contains("Billing"), List.of()))
            : Multi.createFrom().failure(new IllegalStateException("Down"));
      }
    };
  }

  @AfterEach
  void stop() {
    engines.forEach(TestEngine::close);
    hook.close();
    mail.stop();
    vertx.close();
    database.close();
  }

  /** Both replicas look at the same moment, until nothing is left to do. */
  private void settle() {
    for (int round = 0; round < 3; round++) {
      Stores.done(
          Uni.join().all(replicas.stream().map(Timekeeper::advance).toList()).andFailFast());
      engines.forEach(TestEngine::rest);
    }
  }

  private void at(String time) {
    clock.set(time);
    settle();
  }

  private List<String> threads() {
    return Stores.done(store.list("local", 0, 10)).items().stream().map(ThreadInfo::title).toList();
  }

  @Test
  void itRunsOnceAndItsAnswerGoesToAThreadAWebhookAndEachAddress() throws Exception {
    at("2026-03-16T07:59:59Z");
    assertThat(threads()).isEmpty();
    at(MONDAY);
    at("2026-03-17T08:00:00Z");

    assertThat(threads()).containsExactly("Résumé, 2026-03-16");
    assertThat(modelCalls).hasValue(1);
    assertThat(hook.posts())
        .singleElement()
        .satisfies(
            post -> {
              long time = Instant.parse(MONDAY).getEpochSecond();
              assertThat(post.body())
                  .contains("\"outcome\":\"answered\",\"text\":\"Quiet in Billing: true\"");
              assertThat(post.headers().getFirst("Pleat-Signature"))
                  .isEqualTo(
                      "t="
                          + time
                          + ",v1="
                          + HexFormat.of()
                              .formatHex(
                                  Hmac.sign("HmacSHA256", "hush", time + "." + post.body())));
            });
    assertThat(mail.getReceivedMessages()).hasSize(2);
    assertThat(mail.getReceivedMessages()[0].getSubject()).isEqualTo("Résumé, 2026-03-16");
    assertThat(mail.getReceivedMessages()[0].getContent().toString())
        .startsWith("Quiet in Billing: true");
  }

  @Test
  void aRunThatWasMissedIsMadeUpOnceUnlessItIsOverADayLate() {
    at("2026-03-18T08:00:00Z");
    assertThat(threads()).isEmpty();
    at("2026-04-06T20:00:00Z");
    assertThat(threads()).containsExactly("Résumé, 2026-04-06");
  }

  @Test
  void aFailedRunIsReportedAndARefusedPostIsRepeatedAlone() {
    modelWorks = false;
    hook.answerWith(503);
    at(MONDAY);
    hook.answerWith(204);
    at("2026-03-16T08:01:00Z");
    at("2026-03-16T12:00:00Z");

    assertThat(hook.posts())
        .hasSize(2)
        .allMatch(post -> post.body().contains("\"outcome\":\"failed\""));
    assertThat(
            hook.posts().stream()
                .map(post -> post.headers().getFirst("Idempotency-Key"))
                .distinct())
        .hasSize(1);
    assertThat(mail.getReceivedMessages()).hasSize(2);
  }

  @Test
  void aMistakeIsReportedWithItsPlace() throws IOException {
    ScheduleReader reader = new ScheduleReader(Map.of(), "local");
    assertThat(reader.readAll(List.of(file("{cron: '${WHEN:-off}', message: Hi}")))).isEmpty();
    for (String wrong :
        List.of(
            "zone: Mars",
            "email: ann",
            "webhook: {url: 'ftp://example.com', secret: s}",
            "webhook: {url: 'https://example.com', secret: ''}")) {
      assertThatThrownBy(
              () ->
                  reader.readAll(List.of(file("{cron: '0 8 * * *', message: Hi, " + wrong + "}"))))
          .hasMessageContaining("desk.yaml:4: schedules[0]." + wrong.split(":", 2)[0]);
    }
  }
}
