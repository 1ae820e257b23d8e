package dev.pleat.marketing.sending;

import dev.pleat.marketing.shop.Channel;
import org.jspecify.annotations.Nullable;

/**
 * What a provider says, some time after it took a message.
 *
 * @param message Pleat's id for the message, if the provider gave it back
 */
record Report(Kind kind, Channel channel, String address, @Nullable String message, String detail) {
  enum Kind {
    DELIVERED,
    /** It did not arrive, for a reason that proves nothing about the address. */
    UNDELIVERED,
    BOUNCED,
    COMPLAINED,
    UNSUBSCRIBED,
    /** The recipient texted STOP. */
    STOPPED,
    /** The recipient texted START. */
    STARTED
  }

  /**
   * A report about an email.
   *
   * @param messageId Pleat's id, or the Message-ID header that was made from it, or empty
   */
  static Report ofEmail(Kind kind, String address, String messageId, String detail) {
    String id = messageId.replaceAll("^<|@.*", "");
    String bare = address.replaceAll(".*<|>.*", "");
    return new Report(kind, Channel.EMAIL, bare, id.isEmpty() ? null : id, detail);
  }

  /** Providers also call it a hard bounce when a server refuses the sender or the content. */
  static Kind hardBounce(String reply) {
    return new MailReply(reply).blamesSomethingElse() ? Kind.UNDELIVERED : Kind.BOUNCED;
  }
}
