package dev.pleat.app;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.pleat.sql.Database;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The folder of the SQLite files, held by one process at a time. The operating system lets go of
 * the lock however the process ends.
 */
record DataDirectory(Path folder, FileChannel lock) implements AutoCloseable {
  static final String THREADS = "threads.db";
  static final String DATA = "pleat.db";

  /** Makes the folder if it is missing. */
  static DataDirectory claim(Path path) {
    Path folder = path.toAbsolutePath();
    try {
      FileChannel lock =
          FileChannel.open(Files.createDirectories(folder).resolve("pleat.lock"), CREATE, WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw new StartupProblem(
            "Another Pleat process is using the data directory %s. Stop it, or set PLEAT_DATA_DIR to another folder. Replicas share data through PLEAT_REDIS_URL and PLEAT_DATABASE_URL."
                .formatted(folder));
      }
      return new DataDirectory(folder, lock);
    } catch (IOException e) {
      throw new StartupProblem("PLEAT_DATA_DIR must be a folder that Pleat can write to: " + e);
    }
  }

  Database open(String file) {
    return Database.sqlite(folder.resolve(file));
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
