package dev.pleat.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pleat.async.Unavailable;
import dev.pleat.testing.Databases;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final List<String> SCRIPTS = List.of("1-counter.sql", "2-notes.sql");

  @ParameterizedTest
  @EnumSource
  void aWriteThatThrowsLeavesNothing(Dialect dialect) {
    try (Database database = migrated(Databases.fresh(dialect))) {
      assertThatThrownBy(
              () ->
                  database.change(
                      sql -> {
                        sql.update("UPDATE counter SET n = 9");
                        sql.update("UPDATE no_such_table SET n = 9");
                      }))
          .hasMessageContaining("no_such_table");

      assertThat(count(database)).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReadSeesOneMoment(Dialect dialect) {
    try (Database database = migrated(Databases.fresh(dialect))) {
      List<Long> seen =
          database.read(
              sql -> {
                long before = sql.number("SELECT n FROM counter");
                increment(database);
                return List.of(before, sql.number("SELECT n FROM counter"));
              });

      assertThat(seen).containsExactly(0L, 0L);
      assertThat(count(database)).isOne();
    }
  }

  @ParameterizedTest
  @EnumSource
  void anyTextCanBeStored(Dialect dialect) {
    try (Database database = migrated(Databases.fresh(dialect))) {
      database.change(sql -> sql.update("INSERT INTO notes VALUES (?)", "it's\0 🧵"));

      String stored =
          database.read(sql -> sql.first("SELECT * FROM notes", row -> row.getString(1))).get();
      assertThat(stored).matches("it's[\0\uFFFD] 🧵");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anOldSchemaIsBroughtUpToDateAndANewerOneRefused(Dialect dialect) {
    try (Database database = Databases.fresh(dialect)) {
      Migrations.apply(database, "example", SCRIPTS.subList(0, 1));
      increment(database);

      assertThat(count(migrated(database))).isOne();
      assertThatThrownBy(() -> Migrations.apply(database, "example", SCRIPTS.subList(0, 1)))
          .hasMessageContaining("from a newer Pleat");
    }
  }

  @Test
  void replicasThatStartTogetherMigrateOnceAndLoseNoUpdate() {
    String url = Databases.freshPostgresUrl();
    Runnable replica =
        () -> {
          try (Database database = migrated(Database.postgres(url))) {
            IntStream.range(0, 20).forEach(i -> increment(database));
          }
        };

    Stream.generate(() -> CompletableFuture.runAsync(replica, work -> new Thread(work).start()))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);

    try (Database database = Database.postgres(url)) {
      assertThat(count(database)).isEqualTo(80);
    }
  }

  @Test
  void connectionsThatTheServerClosedAreReplaced() {
    String url = Databases.freshPostgresUrl();
    try (Database database = migrated(Database.postgres(url));
        Database operator = Database.postgres(url)) {
      String others =
          " FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
      operator.read(sql -> sql.number("SELECT count(pg_terminate_backend(pid))" + others));
      await().until(() -> operator.read(sql -> sql.number("SELECT count(*)" + others)) == 0);

      increment(database);

      assertThat(count(database)).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://ann:p%2Fa+s@s@db:5433/shop?sslmode=require",
        "postgresql://ann:p%2Fa+s%40s@db:5433/shop?sslmode=require",
        "jdbc:postgresql://db:5433/shop?user=ann&password=p/a%2Bs@s&sslmode=require"
      })
  void everyFormOfUrlMeansTheSame(String url) {
    PostgresAddress address = PostgresAddress.parse(url);

    assertThat(address.jdbcUrl()).isEqualTo("jdbc:postgresql://db:5433/shop");
    assertThat(address.settings())
        .containsAllEntriesOf(Map.of("user", "ann", "password", "p/a+s@s", "sslmode", "require"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"mysql://a:hunter2@db", "postgres://a:hunter2%@db", "postgres://a:hunter2/@db"})
  void aMalformedUrlIsRefusedWithoutQuotingIt(String url) {
    assertThatThrownBy(() -> PostgresAddress.parse(url))
        .hasMessageContaining("postgres://user:password@host")
        .hasMessageNotContaining("hunter2");
  }

  private static Database migrated(Database database) {
    Migrations.apply(database, "example", SCRIPTS);
    return database;
  }

  private static void increment(Database database) {
    database.change(
        sql -> sql.update("UPDATE counter SET n = ?", sql.number("SELECT n FROM counter") + 1));
  }

  private static long count(Database database) {
    return database.read(sql -> sql.number("SELECT n FROM counter"));
  }

  @ParameterizedTest
  @EnumSource
  void expressTablesDoNotWaitForALongWrite(Dialect dialect) {
    try (Database database = migrated(Databases.fresh(dialect))) {
      Database express = migrated(database.express());
      database.change(
          sql -> {
            sql.update("UPDATE counter SET n = 9");
            express
                .run(
                    () ->
                        express.write(
                            "ann", other -> other.update("INSERT INTO notes VALUES ('a')")))
                .await()
                .atMost(PATIENCE);
          });
      assertThat(express.<Long>read(sql -> sql.number("SELECT count(*) FROM notes"))).isOne();
    }
  }

  @Test
  void onPostgresOnlyWritesWithTheSameKeyTakeTurns() {
    String url = Databases.freshPostgresUrl();
    try (Database one = migrated(Database.postgres(url));
        Database other = Database.postgres(url)) {
      String note = "INSERT INTO notes VALUES ('a')";
      CompletableFuture<Long> second =
          one.write(
              "ann",
              sql -> {
                other
                    .run(() -> other.write("bob", bob -> bob.update(note)))
                    .await()
                    .atMost(PATIENCE);
                var waiting =
                    other
                        .run(
                            () ->
                                other.write("ann", ann -> ann.number("SELECT count(*) FROM notes")))
                        .subscribeAsCompletionStage();
                await()
                    .until(
                        () ->
                            one.read(
                                    locks ->
                                        locks.number(
                                            "SELECT count(*) FROM pg_locks WHERE NOT granted"))
                                > 0);
                sql.update(note);
                return waiting;
              });
      assertThat(second.join()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void cancelledWorkStopsRunningOrWaitingAndLeavesNothing(Dialect dialect)
      throws InterruptedException {
    try (Database database = migrated(Databases.fresh(dialect))) {
      String endless =
          "UPDATE counter SET n = (WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r)";
      var began = new Semaphore(0);
      var ended = new Semaphore(0);
      Uni<Integer> write =
          database.run(
              () -> {
                try {
                  began.release();
                  return database.write(
                      sql -> {
                        sql.update("UPDATE counter SET n = 9");
                        began.release();
                        return sql.update(endless);
                      });
                } finally {
                  ended.release();
                }
              });
      Cancellable running = write.subscribe().with(done -> {});
      began.acquire(2);
      Cancellable waiting = write.subscribe().with(done -> {});
      began.acquire();
      Thread.sleep(100);

      for (Cancellable each : List.of(waiting, running)) {
        each.cancel();
        assertThat(ended.tryAcquire(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
      }
      increment(database);
      assertThat(count(database)).isOne();
    }
  }

  @Test
  void aFullDatabaseSaysSoAndIsReadyAgainOnceItHasRoom() throws Throwable {
    try (Database database = migrated(Databases.fresh(Dialect.SQLITE))) {
      ThrowingCallable ready = () -> database.checkReady().await().atMost(PATIENCE);
      ready.call();
      database.change(sql -> sql.number("PRAGMA max_page_count = 20"));
      ThrowingCallable write =
          () ->
              database.change(
                  sql -> sql.update("INSERT INTO notes VALUES (?)", "x".repeat(200_000)));
      for (ThrowingCallable refused : List.<ThrowingCallable>of(write, ready, ready)) {
        assertThatThrownBy(refused)
            .isInstanceOfSatisfying(
                Unavailable.class,
                full -> assertThat(full.reason()).isEqualTo(Unavailable.Reason.DISK_FULL))
            .hasMessageContaining("disk is full");
        increment(database);
      }

      database.change(sql -> sql.number("PRAGMA max_page_count = 100000"));
      ready.call();
      assertThat(count(database)).isEqualTo(3);
    }
  }
}
