package dev.pleat.marketing.imports;

import dev.pleat.text.Bundled;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the statuses in a file of orders, and says which it did not know. */
final class Statuses {
  private static final int MOST_NAMED = 20;

  /** What a status means. Where a row has several, the last in this order holds. */
  enum Meaning {
    /** Says nothing against a sale, as with "shipped". */
    SOLD,
    UNPAID,
    PAID,
    PARTLY_REFUNDED,
    CANCELLED,
    REFUNDED;

    /** Whether no money was taken. */
    static boolean isUnpaid(@Nullable Meaning status) {
      return status == UNPAID || status == CANCELLED;
    }
  }

  private final Map<String, Meaning> meanings = new HashMap<>();
  private final Map<String, Long> unknown = new LinkedHashMap<>();
  private long pendingInShopify;
  private long refundsUnknown;

  Statuses() {
    Bundled.text("imports/statuses.txt")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> List.of(line.split("[:,]")))
        .forEach(
            words -> {
              Meaning meaning = Meaning.valueOf(words.get(0).toUpperCase(Locale.ROOT));
              words.forEach(word -> meanings.put(Texts.letters(word), meaning));
            });
  }

  /** What a row's statuses come to, or null if it has none. */
  @Nullable Meaning read(Cells row) {
    Meaning result = null;
    for (int place : row.header().placesOf(Column.STATUS)) {
      String text = row.at(place);
      if (!Texts.isNothing(text)) {
        Meaning meaning = meaningOf(text, row.header().names().get(place));
        result = result == null || meaning.compareTo(result) > 0 ? meaning : result;
      }
    }
    if (Texts.isYes(row.text(Column.REFUNDED))
        && !Character.isDigit(row.text(Column.REFUNDED).charAt(0))) {
      return Meaning.REFUNDED;
    }
    if (result == Meaning.PARTLY_REFUNDED && !row.header().has(Column.REFUNDED)) {
      refundsUnknown++;
    }
    boolean paid =
        result == Meaning.PAID || result == Meaning.PARTLY_REFUNDED || result == Meaning.REFUNDED;
    return !paid && row.happened(Column.CANCELLED) ? Meaning.CANCELLED : result;
  }

  private Meaning meaningOf(String text, String header) {
    String word = Texts.letters(text.startsWith("wc-") ? text.substring(3) : text);
    // In Shopify this is a placed order, such as cash on delivery. Elsewhere it is a checkout left
    // open.
    if (word.equals("pending") && Texts.letters(header).equals("financialstatus")) {
      pendingInShopify++;
      return Meaning.SOLD;
    }
    Meaning meaning = meanings.get(word);
    if (meaning == null) {
      String name = BadRow.quote(text);
      unknown.merge(
          unknown.size() < MOST_NAMED || unknown.containsKey(name) ? name : "others",
          1L,
          Long::sum);
    }
    return meaning == null ? Meaning.SOLD : meaning;
  }

  void report(Tally tally) {
    if (!unknown.isEmpty()) {
      List<String> each =
          unknown.entrySet().stream()
              .map(status -> status.getKey() + " (" + Texts.counted(status.getValue(), "row") + ")")
              .toList();
      tally.note(
          "Pleat does not know these statuses, and counts them as sales: %s. Change any that is no sale to 'cancelled'."
              .formatted(String.join(", ", each)));
    }
    if (refundsUnknown > 0) {
      tally.note(
          "No column says how much was refunded, so partly refunded orders count in full (%s)."
              .formatted(Texts.counted(refundsUnknown, "row")));
    }
    if (pendingInShopify > 0) {
      tally.note(
          "The financial status is 'pending' in %s. These count as sales unless they are cancelled."
              .formatted(Texts.counted(pendingInShopify, "row")));
    }
  }
}
