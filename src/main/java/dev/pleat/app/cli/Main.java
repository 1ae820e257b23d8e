package dev.pleat.app.cli;

import dev.pleat.text.Bundled;
import io.quarkus.runtime.annotations.QuarkusMain;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * The entry point of both the JVM application and the native binary. With no arguments it serves.
 */
@QuarkusMain
@Command(
    name = "pleat",
    description = "A server for long, tool-heavy AI agents.",
    subcommands = {Serve.Demo.class, Serve.class, Chat.class, Import.class, Copy.class, Eval.class})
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
    CommandLine commands =
        new CommandLine(new Main())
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
    System.exit(commands.execute(arguments.length == 0 ? new String[] {"serve"} : arguments));
  }
}
