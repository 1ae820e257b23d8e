package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.content.Addressee;
import dev.pleat.marketing.content.Composer;
import dev.pleat.marketing.content.MessageLinks;
import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.outbound.Hmac;
import dev.pleat.sql.Database;
import dev.pleat.tool.Refusal;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The addresses that recipients follow. Each has a token that is good for one thing only. */
public final class Links {
  static final String NOT_VALID = "This link is not valid. Check that it was copied whole.";

  private static final int SIGNATURE_BYTES = 16;

  private final String secret;
  private final Optional<String> publicUrl;

  /** What a token lets its holder do. */
  enum Purpose {
    UNSUBSCRIBE,
    OPEN,
    CLICK,
    INBOX
  }

  /** Where a message went. */
  record Recipient(Channel channel, String address) {}

  /** The secret is made once and kept in the database, so that every replica has it. */
  public Links(Database database, Optional<String> publicUrl) {
    byte[] fresh = new byte[32];
    new SecureRandom().nextBytes(fresh);
    this.publicUrl = publicUrl;
    this.secret =
        database.write(
            "link_secret",
            sql -> {
              sql.update(
                  "INSERT INTO link_secret VALUES (1, ?) ON CONFLICT (id) DO NOTHING",
                  HexFormat.of().formatHex(fresh));
              return sql.first("SELECT secret FROM link_secret", row -> row.getString(1))
                  .orElseThrow();
            });
  }

  /** Renders a message with its own links and headers. */
  Envelope envelope(
      String id, String address, Addressee addressee, Composer composer, Brand brand) {
    boolean own = publicUrl.isPresent() || brand.unsubscribeUrl().isEmpty();
    String unsubscribe =
        own
            ? url(
                Purpose.UNSUBSCRIBE,
                id + "~" + seal(id, new Recipient(composer.channel(), address)))
            : brand.unsubscribeUrl().replace("{email}", URLEncoder.encode(address, UTF_8));
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("List-Unsubscribe", "<" + ascii(unsubscribe) + ">");
    // One click needs an address that says by itself who is leaving.
    if (own || brand.unsubscribeUrl().matches("https:.*\\{email}.*")) {
      headers.put("List-Unsubscribe-Post", "List-Unsubscribe=One-Click");
    }
    if (!brand.replyTo().isEmpty()) {
      headers.put("Reply-To", brand.replyTo());
    }
    Optional<MessageLinks.Tracking> tracking =
        publicUrl.map(
            any -> new MessageLinks.Tracking(url(Purpose.OPEN, id), url(Purpose.CLICK, id) + "/"));
    Rendered content = composer.compose(addressee, new MessageLinks(unsubscribe, tracking));
    return new Envelope(
        id, Objects.toString(addressee.profile().customerId(), ""), address, content, headers);
  }

  /** Without a public address it is only a path, which still works from the console. */
  String url(Purpose purpose, String subject) {
    return "%s/r/%s/%s.%s"
        .formatted(
            publicUrl.orElse(""),
            purpose.name().toLowerCase(Locale.ROOT),
            subject,
            signature(purpose, subject));
  }

  /** What a token is about, if this server made it for this purpose. */
  String verify(Purpose purpose, String token) {
    int dot = token.lastIndexOf('.');
    String subject = token.substring(0, Math.max(dot, 0));
    if (!Hmac.same(signature(purpose, subject), token.substring(dot + 1))) {
      throw Refusal.notFound(NOT_VALID);
    }
    return subject.split("~", 2)[0];
  }

  /** Whom an unsubscribe token was sent to. The tokens of the first release do not say. */
  Optional<Recipient> recipient(String token) {
    String id = verify(Purpose.UNSUBSCRIBE, token);
    if (!token.startsWith(id + "~")) {
      return Optional.empty();
    }
    byte[] sealed =
        Base64.getUrlDecoder().decode(token.substring(id.length() + 1, token.lastIndexOf('.')));
    String[] parts = new String(crypt(id, sealed), UTF_8).split(" ", 2);
    return Optional.of(new Recipient(Channel.of(parts[0]), parts[1]));
  }

  /** The address travels in the link, so that it works without the ledger, but cannot be read. */
  private String seal(String id, Recipient recipient) {
    byte[] plain = (recipient.channel().key() + " " + recipient.address()).getBytes(UTF_8);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(crypt(id, plain));
  }

  /** Encrypts or decrypts with a key that belongs to one message. */
  private byte[] crypt(String id, byte[] bytes) {
    byte[] key = Hmac.sign("HmacSHA256", secret, "RECIPIENT " + id);
    try {
      Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(key, 0, 16, "AES"),
          new IvParameterSpec(key, 16, 16));
      return cipher.doFinal(bytes);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** An address as a header can carry it: only what a browser would encode is encoded. */
  static String ascii(String address) {
    var encoded = new StringBuilder();
    for (byte each : address.getBytes(UTF_8)) {
      encoded.append(
          each > ' ' && each < 127 ? Character.toString(each) : "%%%02X".formatted(each));
    }
    return encoded.toString();
  }

  private String signature(Purpose purpose, String subject) {
    byte[] signed = Hmac.sign("HmacSHA256", secret, purpose + " " + subject);
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Arrays.copyOf(signed, SIGNATURE_BYTES));
  }
}
