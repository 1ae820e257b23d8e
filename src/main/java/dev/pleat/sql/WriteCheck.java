package dev.pleat.sql;

import dev.pleat.async.Unavailable;
import dev.pleat.async.Unavailable.Reason;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a database has room for writes. A full one still answers reads, and may take a few
 * small writes. So once it has refused a write, it counts as full until it takes a sizeable one.
 */
final class WriteCheck {
  private static final int ROOM_BYTES = 1 << 20;

  private final @Nullable Path file;
  private volatile boolean refused;

  /** Takes the database's file, if it is on this machine. */
  WriteCheck(@Nullable Path file) {
    this.file = file;
  }

  void note(Unavailable outage) {
    if (outage.reason() == Reason.DISK_FULL || outage.reason() == Reason.READ_ONLY) {
      refused = true;
    }
  }

  void check(Database database) {
    if (file != null && file.toFile().getUsableSpace() < ROOM_BYTES) {
      throw new Unavailable(
          Reason.DISK_FULL, "The disk of " + file + " has under 1 MB free.", null);
    }
    if (refused) {
      // Random, so that it cannot be compressed.
      byte[] filler = new byte[ROOM_BYTES / 2];
      new SplittableRandom().nextBytes(filler);
      database.write(
          "write_check",
          sql -> {
            sql.update("CREATE TABLE IF NOT EXISTS write_check (filler TEXT)");
            return sql.update(
                "INSERT INTO write_check VALUES (?)", HexFormat.of().formatHex(filler));
          });
      database.write("write_check", sql -> sql.update("DROP TABLE IF EXISTS write_check"));
      refused = false;
    }
  }
}
