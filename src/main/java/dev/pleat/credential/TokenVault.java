package dev.pleat.credential;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Token;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Uni;
import java.time.Clock;
import java.util.List;
import java.util.Optional;

/**
 * Keeps each thread's latest bearer token in the SQL database, so that a tool can send it from any
 * replica and after a restart.
 */
public final class TokenVault implements UserTokens {
  private final Database database;
  private final Seal seal;
  private final Clock clock;

  public TokenVault(Database database, String secret, Clock clock) {
    this.database = database.express();
    this.seal = new Seal("token", secret);
    this.clock = clock;
    Migrations.apply(this.database, "tokens", List.of("1-tokens.sql"));
  }

  /** Replaces the thread's token, and deletes every token that has expired. */
  public Uni<Void> keep(ThreadInfo thread, Token token) {
    return database
        .run(
            () ->
                read(thread.id(), thread.owner()).equals(Optional.of(token.text()))
                    || write(thread, token))
        .replaceWithVoid();
  }

  @Override
  public Uni<Optional<String>> of(Invocation call) {
    return database.run(() -> read(call.threadId(), call.user()));
  }

  private Optional<String> read(String thread, String owner) {
    String query =
        "SELECT sealed FROM user_tokens WHERE thread = ? AND owner = ? AND expires_at > ?";
    return database
        .read(sql -> sql.first(query, row -> row.getString(1), thread, owner, clock.millis()))
        .flatMap(seal::open);
  }

  private boolean write(ThreadInfo thread, Token token) {
    return database.write(
        "tokens/" + thread.id(),
        sql -> {
          sql.update(
              "DELETE FROM user_tokens WHERE expires_at <= ? OR (thread = ? AND owner = ?)",
              clock.millis(),
              thread.id(),
              thread.owner());
          return sql.update(
                  "INSERT INTO user_tokens VALUES (?, ?, ?, ?)",
                  thread.id(),
                  thread.owner(),
                  seal.close(token.text()),
                  token.expires().toEpochMilli())
              == 1;
        });
  }
}
