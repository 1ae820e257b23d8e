package dev.pleat.marketing.sending;

import java.util.regex.Pattern;

/** Tells whom a mail server's refusal blames. The code alone does not: 550 is used for anything. */
final class MailReply {
  private static final Pattern ADDRESS = Pattern.compile("[^\\s@]++@\\S+|https?://\\S+");
  private static final Pattern SENDER =
      Pattern.compile(
          "(?i)\\b5\\.1\\.[78]\\b|sender|\\bfrom\\W+(address|header|domain)|mail from|not verified"
              + "|authenticat|\\b(spf|dkim|dmarc)\\b|relay(?! recipient)");
  private static final Pattern POLICY =
      Pattern.compile("(?i)\\b5\\.7\\.\\d|spam|block|blacklist|polic|reputation|quota");
  private static final Pattern DEAD_MAILBOX =
      Pattern.compile(
          "(?i)\\b5\\.(1\\.(1|2|3|6|10)|2\\.1)\\b"
              + "|(no such|unknown|invalid|unroute?able) (user|mailbox|recipient|address)"
              + "|(user|mailbox|recipient|address|account)\\W+(is )?(unknown|not found|disabled|does(n't| not) exist)");

  private final String words;

  /** Addresses are left out, because one may contain any word. */
  MailReply(String reply) {
    this.words = ADDRESS.matcher(reply).replaceAll(" ");
  }

  boolean blamesTheSender() {
    return SENDER.matcher(words).find();
  }

  /** Whether it gives a reason that says nothing about the recipient's address. */
  boolean blamesSomethingElse() {
    return blamesTheSender() || POLICY.matcher(words).find();
  }

  boolean blamesTheMailbox() {
    return DEAD_MAILBOX.matcher(words).find() && !blamesSomethingElse();
  }
}
