package dev.pleat.approval;

import dev.pleat.sql.Database;
import dev.pleat.sql.Migrations;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadState;
import io.smallrye.mutiny.Uni;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says which threads may be waiting for a role. A row is written just before its request is logged,
 * and stays until a reader finds the request closed, so no open request is ever missing.
 */
public final class ApprovalIndex {
  private final Database database;
  private final Clock clock;

  /**
   * One row.
   *
   * @param id new for each request, and says nothing of its thread
   * @param position where in the log the request is, or will be
   */
  public record Listed(
      String id, String threadId, long position, String answerId, Instant askedAt) {}

  public ApprovalIndex(Database database, Clock clock) {
    this.database = database.express();
    this.clock = clock;
    Migrations.apply(this.database, "approvals", List.of("1-approvals.sql"));
  }

  /** Lists the request that is open in this state, if it names approvers. */
  public Uni<Void> add(String threadId, ThreadState state) {
    return OpenRequest.of(state)
        .filter(request -> !request.approvers().isEmpty())
        .map(request -> change(threadId, sql -> insert(sql, threadId, state.position(), request)))
        .orElseGet(Uni.createFrom()::voidItem);
  }

  /**
   * The oldest first.
   *
   * @param roles null for every role
   */
  public Uni<Page<Listed>> list(@Nullable Set<String> roles, int offset, int limit) {
    return database.run(
        () ->
            database.read(
                sql -> {
                  // A token can hold hundreds of roles, and few of them are ever asked.
                  Object[] asked =
                      sql.texts("SELECT DISTINCT role FROM approval_roles").stream()
                          .filter(role -> roles == null || roles.contains(role))
                          .toArray();
                  String from =
                      " FROM approval_requests WHERE id IN (SELECT request FROM approval_roles WHERE 1 = 0"
                          + " OR role = ?".repeat(asked.length)
                          + ")";
                  String page =
                      "SELECT *"
                          + from
                          + " ORDER BY asked_at, id LIMIT "
                          + limit
                          + " OFFSET "
                          + offset;
                  return new Page<>(
                      sql.list(page, ApprovalIndex::listed, asked),
                      sql.number("SELECT count(*)" + from, asked));
                }));
  }

  public Uni<Optional<Listed>> find(String id) {
    return database.run(
        () ->
            database.read(
                sql ->
                    sql.first(
                        "SELECT * FROM approval_requests WHERE id = ?",
                        ApprovalIndex::listed,
                        id)));
  }

  public Uni<Void> remove(Listed closed) {
    return change(
        closed.threadId(),
        sql -> sql.update("DELETE FROM approval_requests WHERE id = ?", closed.id()));
  }

  private String insert(Sql sql, String threadId, long position, OpenRequest request)
      throws SQLException {
    String id = UUID.randomUUID().toString();
    sql.update("DELETE FROM approval_requests WHERE thread = ?", threadId);
    sql.update(
        "INSERT INTO approval_requests VALUES (?, ?, ?, ?, ?)",
        id,
        threadId,
        position,
        request.answerId(),
        clock.millis());
    for (String role : Set.copyOf(request.approvers())) {
      sql.update("INSERT INTO approval_roles VALUES (?, ?)", id, role);
    }
    return id;
  }

  private Uni<Void> change(String threadId, Database.Work<?> change) {
    return database.run(() -> database.write("approvals/" + threadId, change)).replaceWithVoid();
  }

  private static Listed listed(ResultSet row) throws SQLException {
    return new Listed(
        row.getString("id"),
        row.getString("thread"),
        row.getLong("position"),
        row.getString("answer_id"),
        Instant.ofEpochMilli(row.getLong("asked_at")));
  }
}
