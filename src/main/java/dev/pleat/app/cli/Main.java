package dev.pleat.app.cli;

import dev.pleat.pack.Pack;
import dev.pleat.pack.Packs;
import dev.pleat.text.Bundled;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.quarkus.runtime.configuration.ConfigurationException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The entry point of both the JVM application and the native binary. With no arguments it serves.
 */
@QuarkusMain
@Command(
    name = "pleat",
    description = "A server for long, tool-heavy AI agents.",
    subcommands = {Serve.class, Chat.class, BackupCommand.class, Eval.class})
public final class Main {
  @CommandLine.Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @CommandLine.Option(names = "--version", versionHelp = true, description = "Shows the version.")
  boolean version;

  Main() {}

  public static void main(String... arguments) {
    String[] given = arguments.length == 0 ? new String[] {"serve"} : arguments;
    CommandLine commands = new CommandLine(new Main());
    try {
      addPackCommands(commands, given[0]);
    } catch (ConfigurationException | Failure refused) {
      System.err.println(refused.getMessage());
      System.exit(1);
    }
    commands
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              if (!(failure instanceof Failure)) {
                throw failure;
              }
              command.getErr().println(failure.getMessage());
              return 1;
            });
    commands.getCommandSpec().version(Bundled.text("version.txt").strip());
    System.exit(commands.execute(given));
  }

  /** Adds the commands of the packs that are on, and refuses a wanted one whose pack is off. */
  private static void addPackCommands(CommandLine commands, String wanted) {
    Packs packs = Packs.chosenBy(Serve.earlySetting(Packs.SETTING, Packs.DEFAULT));
    packs.collect(Pack::commands).forEach(commands::addSubcommand);
    for (Pack pack : packs.off()) {
      if (pack.commands().stream()
          .anyMatch(each -> new CommandLine(each).getCommandName().equals(wanted))) {
        throw new Failure(Packs.explainOff("The command " + wanted, pack));
      }
    }
  }
}
