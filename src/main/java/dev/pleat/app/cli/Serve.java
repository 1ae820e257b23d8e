package dev.pleat.app.cli;

import dev.pleat.app.StartupProblem;
import io.netty.channel.unix.Errors;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.QuarkusBindException;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.config.ConfigValidationException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;
import picocli.CommandLine.Command;

/** Starts the server. */
@Command(name = "serve", description = "Serves your own data.")
public class Serve implements Callable<Integer> {

  /** Runs once the server is listening. */
  public static final class Listening implements QuarkusApplication {
    @Override
    public int run(String... arguments) {
      Config config = ConfigProvider.getConfig();
      String host = config.getValue("quarkus.http.host", String.class);
      Logger.getLogger(Serve.class)
          .infof(
              "The console is at http://%s:%s/",
              host.equals("0.0.0.0") ? "localhost" : host,
              config.getValue("quarkus.http.port", String.class));
      Quarkus.waitForExit();
      return 0;
    }
  }

  @Override
  public Integer call() {
    AtomicInteger exit = new AtomicInteger();
    Quarkus.run(
        Listening.class,
        (code, failure) -> {
          exit.set(code);
          if (failure != null) {
            explain(failure);
          }
        });
    return exit.get();
  }

  /** The data directory, for use before the server's configuration exists. */
  protected static Path dataDir() {
    return Path.of(earlySetting("pleat.data-dir", "data"));
  }

  /**
   * Reads a system property or its environment variable, before Quarkus has read its configuration.
   */
  static String earlySetting(String name, String fallback) {
    String variable = name.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    return System.getProperty(name, System.getenv().getOrDefault(variable, fallback));
  }

  /** What the operator can put right is said in plain words; only a fault gets a stack trace. */
  static void explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (couldNotBind(cause)) {
        System.err.println(
            "Pleat cannot start: its port is in use. Set QUARKUS_HTTP_PORT to another.");
        return;
      }
      if (cause instanceof StartupProblem
          || cause instanceof ConfigurationException
          || cause instanceof ConfigValidationException) {
        System.err.println("Pleat cannot start: " + cause.getMessage());
        return;
      }
    }
    failure.printStackTrace(System.err);
  }

  /** Quarkus recognises the failure only as the JDK's transport reports it. */
  private static boolean couldNotBind(Throwable cause) {
    return cause instanceof QuarkusBindException
        || (cause instanceof Errors.NativeIoException
            && String.valueOf(cause.getMessage()).startsWith("bind("));
  }
}
