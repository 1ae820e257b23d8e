package dev.pleat.provider.anthropic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Identifies a request from its start up to a given content block.
 *
 * @param digest of the tools, the system prompt and all content except thinking
 * @param lastThinking the seal of the latest reply whose thinking it holds, or empty
 */
record PrefixHash(String digest, String lastThinking) {
  static final PrefixHash EMPTY = new PrefixHash("", "");

  /** Enough to tell edits apart. */
  private static final int BYTES = 12;

  PrefixHash afterThinking(String seal) {
    return new PrefixHash(digest, seal);
  }

  PrefixHash then(String part) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest((digest + part).getBytes(UTF_8));
      return new PrefixHash(HexFormat.of().formatHex(hash, 0, BYTES), lastThinking);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
