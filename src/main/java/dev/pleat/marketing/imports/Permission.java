package dev.pleat.marketing.imports;

import org.jspecify.annotations.Nullable;

/** What a file says about a customer's consent on one channel, from the weakest claim up. */
enum Permission {
  GIVEN,
  /** Never asked, or yet to confirm. A later file may give it. */
  ABSENT,
  /**
   * A plain no, which shops also write for people who were never asked. It is an opt-out only for
   * someone who had consented.
   */
  DECLINED,
  /** No later file can give it. */
  WITHDRAWN;

  /** The meaning of a cell that answers "do they agree?", or null if it is blank. */
  static @Nullable Permission read(String text) {
    if (Texts.isNothing(text)) {
      return null;
    }
    Permission status = ofStatus(text);
    if (status != null) {
      return status;
    }
    if (Texts.isYes(text)) {
      return GIVEN;
    }
    if (Texts.isNo(text)) {
      return DECLINED;
    }
    throw new BadRow(
        BadRow.quote(text)
            + " is not a consent. Use yes, no, SUBSCRIBED, UNSUBSCRIBED or NEVER_SUBSCRIBED.");
  }

  /** The meaning of a word that means the same under any header, or null for other text. */
  static @Nullable Permission ofStatus(String text) {
    if (text.length() < 5 || text.length() > 40) {
      return null;
    }
    String word = Texts.letters(text);
    // Some add how, as in "Unsubscribed by admin".
    if (word.startsWith("unsubscribed") || word.startsWith("optedout")) {
      return WITHDRAWN;
    }
    return switch (word) {
      case "subscribed", "optedin", "optin" -> GIVEN;
      case "unsub",
          "unsubscribe",
          "optout",
          "cleaned",
          "suppressed",
          "bounced",
          "complained",
          "donotcontact",
          "donotemail" ->
          WITHDRAWN;
      case "neversubscribed",
          "notsubscribed",
          "nonsubscribed",
          "pending",
          "unconfirmed",
          "transactional",
          "unknown" ->
          ABSENT;
      default -> null;
    };
  }

  /** Where a row says two things, the one that allows less sending holds. */
  static Permission stricter(Permission one, Permission other) {
    return one.compareTo(other) > 0 ? one : other;
  }
}
