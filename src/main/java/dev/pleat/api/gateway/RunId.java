package dev.pleat.api.gateway;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names an answer by where the log has it, so that a later request can refer to it.
 *
 * @param after the position after which its request was taken
 * @param narrated whether its text is that of all its replies, and not only of the last
 */
record RunId(String threadId, long after, boolean narrated) {
  private static final Pattern FORM =
      Pattern.compile("[a-z]+_(gw-[0-9a-f]{24})_(\\d{1,15})([nl])(_\\d{1,4})?");

  static String newThreadId() {
    String digits = UUID.randomUUID().toString().replace("-", "");
    return "gw-" + digits.substring(0, 12) + digits.substring(20);
  }

  /** Reads the id of a response, or of one of its items. */
  static Optional<RunId> in(String id) {
    Matcher parts = FORM.matcher(id);
    return parts.matches()
        ? Optional.of(
            new RunId(parts.group(1), Long.parseLong(parts.group(2)), parts.group(3).equals("n")))
        : Optional.empty();
  }

  String withPrefix(String prefix) {
    return prefix + threadId + "_" + after + (narrated ? "n" : "l");
  }
}
