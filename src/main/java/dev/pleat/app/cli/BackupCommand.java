package dev.pleat.app.cli;

import dev.pleat.app.Backup;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Backs up the data directory. */
@Command(
    name = "backup",
    description = "Copies the data directory consistently, also while a server is using it.")
final class BackupCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FOLDER",
      description = "A new or empty folder. To restore, point PLEAT_DATA_DIR at it.")
  Path target = Path.of("");

  @Override
  public Integer call() {
    Path source = Serve.dataDir().toAbsolutePath();
    try {
      Backup.copy(source, target);
    } catch (AccessDeniedException e) {
      throw new Failure("No backup was made: you have no permission for " + e.getFile() + ".");
    } catch (IOException e) {
      throw new Failure("No backup was made: " + e.getMessage());
    }
    System.out.println("Backed up " + source + " to " + target);
    return 0;
  }
}
