package dev.pleat.provider.anthropic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A digest of a request from its start up to a given content block. */
record PrefixHash(String digest) {
  static final PrefixHash EMPTY = new PrefixHash("");

  /** Enough to tell edits apart, and short, because it counts against the prompt's budget. */
  private static final int BYTES = 12;

  PrefixHash then(String part) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest((digest + part).getBytes(UTF_8));
      return new PrefixHash(HexFormat.of().formatHex(hash, 0, BYTES));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
