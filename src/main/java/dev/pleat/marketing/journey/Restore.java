package dev.pleat.marketing.journey;

import dev.pleat.marketing.sending.Brake;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** Keeps a server that was started on a backup from repeating what was sent after the backup. */
public final class Restore {
  private static final String REASON =
      "Pleat was restored from a backup taken at %s, and knows of nothing sent and nobody who unsubscribed since. Resuming may send its messages a second time. Check your provider's log, and cancel the campaign if they went out.";

  private Restore() {}

  /** If the data is a backup's, pauses every campaign that may have sent something since. */
  public static void pauseCampaigns(Sql sql, Instant now) throws SQLException {
    Optional<Instant> taken =
        sql.first(
            "SELECT taken_at FROM backup_mark ORDER BY taken_at",
            row -> Instant.ofEpochSecond(row.getLong(1)));
    if (taken.isEmpty()) {
      return;
    }
    for (LaunchedCampaign launched : LaunchedCampaign.running(sql)) {
      if (launched.startsBy(now)
          || launched.isTriggered()
          || Enrolment.anyUnderWay(sql, launched.campaign())) {
        Brake.pause(sql, launched.campaign(), REASON.formatted(taken.get()));
      }
    }
    // One that was paused then may have been resumed since.
    sql.update(
        "UPDATE campaign_runs SET pause_reason = ? WHERE state = 'paused'",
        REASON.formatted(taken.get()));
    sql.update("DELETE FROM backup_mark");
  }
}
