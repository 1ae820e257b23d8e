package dev.pleat.marketing.brand;

import static java.util.stream.Collectors.toMap;

import dev.pleat.text.Bundled;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A language that an email's footer can be written in. */
public record Language(Locale locale, String unsubscribe) {
  private static final Map<String, String> WORDS =
      Bundled.text("pages/unsubscribe-words.txt")
          .lines()
          .map(line -> line.split(" ", 2))
          .collect(toMap(parts -> parts[0], parts -> parts[1], (one, other) -> one, TreeMap::new));

  /** Reads a tag such as {@code de} or {@code pt-BR}. The empty one is English. */
  public static Language of(String tag) {
    Locale locale = Locale.forLanguageTag(tag.isEmpty() ? "en" : tag);
    String word = WORDS.get(locale.getLanguage());
    if (word == null) {
      throw Refusal.invalid(
          "The language must be a code such as de or pt-BR, for one of: "
              + String.join(" ", WORDS.keySet()));
    }
    return new Language(locale, word);
  }

  public boolean readsRightToLeft() {
    return List.of("ar", "he").contains(locale.getLanguage());
  }
}
