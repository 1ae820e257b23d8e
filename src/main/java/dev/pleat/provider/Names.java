package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.regex.Pattern;

/** Rewrites the names and ids of earlier tool calls into forms that providers accept. */
public final class Names {
  private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^a-zA-Z0-9_-]");
  private static final int MAX_NAME_LENGTH = 64;

  private Names() {}

  /**
   * Restricts an earlier call's name or id to the allowed characters and length. A model can invent
   * any name, and an invalid one would make every later request of its thread fail.
   */
  public static String safe(String name) {
    String allowed = NOT_IN_A_NAME.matcher(name).replaceAll("_");
    return allowed.isEmpty()
        ? "_"
        : allowed.substring(0, Math.min(allowed.length(), MAX_NAME_LENGTH));
  }

  /** Nine letters and digits that stand for the text, the only form of id that Mistral accepts. */
  public static String shortId(String text) {
    long hash = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getLeastSignificantBits();
    String digits = Long.toUnsignedString(hash, Character.MAX_RADIX);
    return digits.substring(digits.length() - 9);
  }
}
