package dev.pleat.marketing.sending;

import dev.pleat.app.StartupProblem;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The most messages that a provider is given in any period of one length, by all replicas. */
public record Rate(int messages, Duration period) {
  private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,8}) ?/ ?([smhd])");

  /** Reads a setting such as {@code 14/s}. */
  static Rate of(String setting, String text) {
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      throw new StartupProblem(setting + " must look like 14/s, 600/m, 5000/h or 50000/d.");
    }
    return new Rate(
        Integer.parseInt(form.group(1)),
        switch (form.group(2)) {
          case "s" -> Duration.ofSeconds(1);
          case "m" -> Duration.ofMinutes(1);
          case "h" -> Duration.ofHours(1);
          default -> Duration.ofDays(1);
        });
  }

  /** How many more may go now. */
  long room(Sql sql, Channel channel, Instant now) throws SQLException {
    String query = "SELECT COUNT(*) FROM messages WHERE lane = ? AND sent_at > ?";
    return Math.max(
        0, messages - sql.number(query, channel.key(), now.minus(period).getEpochSecond()));
  }
}
