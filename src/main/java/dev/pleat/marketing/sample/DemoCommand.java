package dev.pleat.marketing.sample;

import dev.pleat.app.cli.Serve;
import java.util.List;
import picocli.CommandLine.Command;

/** The sample shop has a folder of its own, and reaches no real store and no real recipient. */
@Command(
    name = "demo",
    description = "Serves a synthetic sample shop, kept apart from your own data.")
public final class DemoCommand extends Serve {
  private static final List<String> IGNORED =
      List.of(
          "pleat.redis-url",
          "pleat.database-url",
          "pleat.smtp-url",
          "pleat.mail-from",
          "pleat.twilio-account",
          "pleat.twilio-token",
          "pleat.twilio-from",
          "pleat.push-url",
          "pleat.push-secret",
          "pleat.as-of");

  @Override
  public Integer call() {
    System.setProperty("pleat.data-dir", dataDir().resolve("demo").toString());
    System.setProperty("pleat.demo", "true");
    IGNORED.forEach(setting -> System.setProperty(setting, ""));
    return super.call();
  }
}
