package dev.pleat.connector.config;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ${NAME}} and {@code ${NAME:-default}}, and notes each value as a secret. */
public final class EnvVariables {
  /** A reference to a variable, or {@code $$} for a plain dollar sign before a brace. */
  public static final String REFERENCE = "\\$\\$(?=\\{)|\\$\\{[^}]*+}?";

  private static final Pattern ANY = Pattern.compile(REFERENCE);
  private static final Pattern WELL_FORMED =
      Pattern.compile("\\$\\{([A-Za-z_]\\w*)(?::-([^}]*))?}");

  private final Map<String, String> environment;
  private final List<String> notSecret;
  private final Secrets secrets;

  public EnvVariables(Map<String, String> environment, List<String> notSecret, Secrets secrets) {
    this.environment = environment;
    this.notSecret = notSecret;
    this.secrets = secrets;
  }

  public String fill(FileEntry entry) {
    return fill(entry.value().asText(), entry, UnaryOperator.identity());
  }

  /** Fills in a part of an entry's text, passing each variable's value through {@code escape}. */
  public String fill(String text, FileEntry place, UnaryOperator<String> escape) {
    return ANY.matcher(text)
        .replaceAll(reference -> Matcher.quoteReplacement(valueOf(reference, place, escape)));
  }

  /** Warns of each secret variable in an entry that holds a folder's path. */
  public void warnOfFolders(FileEntry entry) {
    for (MatchResult found : WELL_FORMED.matcher(entry.text()).results().toList()) {
      String name = found.group(1);
      String value = environment.getOrDefault(name, "").strip();
      if (!notSecret.contains(name) && Secrets.isHidden(value) && new File(value).isDirectory()) {
        entry.warn(
            "%s is a folder, but Pleat hides it as a secret, which breaks every path that the server returns. Add \"not_secret: [%s]\" to this file."
                .formatted(name, name));
      }
    }
  }

  /** Where programs are looked for. It is no secret. */
  public Optional<String> path() {
    return Optional.ofNullable(environment.get("PATH"));
  }

  private String valueOf(MatchResult reference, FileEntry place, UnaryOperator<String> escape) {
    if (reference.group().equals("$$")) {
      return "$";
    }
    Matcher parts = WELL_FORMED.matcher(reference.group());
    if (!parts.matches()) {
      throw place.mistake(
          "Write a variable as ${NAME} or ${NAME:-default}, and a plain ${ as $${.");
    }
    String name = parts.group(1);
    // A value that was read from a file often ends in a line break.
    String value = environment.getOrDefault(name, "").strip();
    if (value.isEmpty()) {
      if (parts.group(2) == null) {
        throw place.mistake(
            "The environment variable %s is not set. Set it, or give a default as in ${%s:-value}."
                .formatted(name, name));
      }
      return parts.group(2);
    }
    if (!notSecret.contains(name)) {
      secrets.add(name, value);
    }
    return escape.apply(value);
  }
}
