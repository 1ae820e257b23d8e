package dev.pleat.marketing.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Something that an erased customer was known by. Only its digest is kept. */
public enum ErasedName {
  ID,
  EMAIL,
  PHONE,
  /** An order with no number is known by its buyer and time, so its reference names the buyer. */
  REFERENCE;

  public String digest(String value) {
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest((name() + " " + value).getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
