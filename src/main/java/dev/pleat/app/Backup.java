package dev.pleat.app;

import dev.pleat.sql.Database;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;

/** Copies a data directory, also while a server is writing to it. It needs no running Quarkus. */
public final class Backup {
  /**
   * Threads are copied first, so that every resource that they refer to is in the data copied
   * after.
   */
  private static final List<String> FILES =
      List.of(DataDirectory.THREADS, Database.expressFile(DataDirectory.DATA), DataDirectory.DATA);

  private Backup() {}

  /**
   * Makes {@code target} a data directory that holds a consistent snapshot of each database. The
   * files are moved there once all have been made.
   *
   * @param target a folder that is missing or empty
   * @throws IOException in words for the operator
   */
  public static void copy(Path dataDir, Path target) throws IOException {
    if (Files.exists(dataDir) && !Files.isReadable(dataDir)) {
      throw new AccessDeniedException(dataDir.toString());
    }
    List<Path> databases = FILES.stream().map(dataDir::resolve).filter(Files::exists).toList();
    if (databases.isEmpty()) {
      throw new IOException(dataDir + " holds no Pleat data. Set PLEAT_DATA_DIR to the folder.");
    }
    if (Files.exists(target) && !(Files.isDirectory(target) && contents(target).isEmpty())) {
      throw new IOException(target + " is in the way. Name a new or empty folder for the backup.");
    }
    Files.createDirectories(target);
    Path partial = Files.createDirectory(target.resolve("partial"));
    try {
      for (Path database : databases) {
        snapshot(database, partial.resolve(database.getFileName()));
      }
      mark(partial.resolve(DataDirectory.DATA));
      for (Path copy : contents(partial)) {
        Files.move(copy, target.resolve(copy.getFileName()), StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      for (Path remnant : contents(partial)) {
        Files.delete(remnant);
      }
      Files.delete(partial);
    }
  }

  private static void snapshot(Path database, Path copy) throws IOException {
    SQLiteConfig settings = new SQLiteConfig();
    settings.setBusyTimeout(30_000);
    try (Connection connection = settings.createConnection("jdbc:sqlite:" + database.toUri());
        PreparedStatement vacuum = connection.prepareStatement("VACUUM INTO ?")) {
      vacuum.setString(1, copy.toAbsolutePath().toString());
      vacuum.execute();
    } catch (SQLException e) {
      throw new IOException(database + " could not be copied: " + e.getMessage(), e);
    }
  }

  /** Lets a server that opens the copy know that it lacks whatever happened afterwards. */
  private static void mark(Path copy) throws IOException {
    if (!Files.exists(copy)) {
      return;
    }
    try (Connection connection =
            new SQLiteConfig().createConnection("jdbc:sqlite:" + copy.toUri());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE IF NOT EXISTS backup_mark (taken_at BIGINT NOT NULL)");
      statement.execute("INSERT INTO backup_mark VALUES (unixepoch())");
    } catch (SQLException e) {
      throw new IOException(copy + " could not be marked as a backup: " + e.getMessage(), e);
    }
  }

  private static List<Path> contents(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
