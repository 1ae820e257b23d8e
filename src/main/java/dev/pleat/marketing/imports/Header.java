package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A row of column names, matched with what the columns mean. */
final class Header {
  private static final Pattern BRACKETED = Pattern.compile("\\(.*\\)");
  private static final int[] NOWHERE = {};

  private final List<String> names;
  private final List<String> whole;
  private final List<String> keys;
  private final BitSet taken = new BitSet();
  private final Map<Column, int[]> places = new EnumMap<>(Column.class);

  /**
   * Matches a row.
   *
   * @param known the headers that each column goes by, the likeliest first
   * @param chosen the user's own mapping, which comes before any of those
   */
  Header(List<String> names, Map<Column, List<String>> known, Map<Column, String> chosen) {
    this.names = names.stream().map(String::strip).toList();
    this.whole = this.names.stream().map(Texts::letters).toList();
    this.keys = this.names.stream().map(Header::key).toList();
    chosen.forEach(this::claimChosen);
    boolean orders = known.containsKey(Column.ORDER);
    Map<Column, String> preferred = orders ? Layouts.preferred(keys, chosen) : Map.of();
    preferred.forEach(this::claim);
    known.forEach(
        (column, aliases) -> {
          if (chosen.containsKey(column) || "".equals(preferred.get(column))) {
            return;
          }
          for (String alias : aliases) {
            if (!has(column) || (orders && Column.UNDER_EVERY_NAME.contains(column))) {
              claim(column, alias);
            }
          }
        });
  }

  /** Takes the header that is most like the user's: "Total (gross)" is not "Total (net)". */
  private void claimChosen(Column column, String name) {
    String letters = Texts.letters(name);
    if (name.isBlank()
        || take(column, i -> names.get(i).equals(name.strip()))
        || letters.isEmpty()) {
      return;
    }
    if (!take(column, i -> whole.get(i).equals(letters))) {
      claim(column, i -> keys.get(i).equals(letters) || whole.get(i).equals(key(name)));
    }
  }

  /** An alias between slashes is a pattern. Words in brackets may be part of a match, or not. */
  private void claim(Column column, String alias) {
    String text = alias.strip();
    Predicate<String> test =
        text.startsWith("/")
            ? Pattern.compile(text.substring(1, text.length() - 1)).asMatchPredicate()
            : Texts.letters(text)::equals;
    claim(
        column,
        i -> !whole.get(i).isEmpty() && (test.test(keys.get(i)) || test.test(whole.get(i))));
  }

  private void claim(Column column, IntPredicate matches) {
    if (Column.WITH_FALLBACK.contains(column)) {
      take(column, matches);
    } else {
      free()
          .filter(matches)
          .findFirst()
          .ifPresent(first -> take(column, i -> whole.get(i).equals(whole.get(first))));
    }
  }

  private boolean take(Column column, IntPredicate matches) {
    int[] found = free().filter(matches).toArray();
    if (found.length > 0) {
      places.put(
          column, IntStream.concat(IntStream.of(placesOf(column)), IntStream.of(found)).toArray());
      IntStream.of(found).forEach(taken::set);
    }
    return found.length > 0;
  }

  private IntStream free() {
    return IntStream.range(0, names.size()).filter(i -> !taken.get(i));
  }

  static String key(String name) {
    return Texts.letters(BRACKETED.matcher(Texts.plain(name)).replaceAll(""));
  }

  List<String> names() {
    return names;
  }

  boolean has(Column column) {
    return places.containsKey(column);
  }

  Set<Column> columns() {
    return places.keySet();
  }

  /** Where a column is. A header can repeat. */
  int[] placesOf(Column column) {
    return places.getOrDefault(column, NOWHERE);
  }

  String nameOf(Column column) {
    return has(column) ? names.get(placesOf(column)[0]) : column.key();
  }

  /** The fewest fields that a row can have and still hold every matched column. */
  int shortest() {
    return places.values().stream().mapToInt(found -> found[0] + 1).max().orElse(0);
  }

  /** The places of the named columns that mean nothing to Pleat. */
  int[] unmatched() {
    return free().filter(i -> !keys.get(i).isEmpty()).toArray();
  }

  /** What a file of this kind needs and does not have, such as {@code price or amount or total}. */
  List<String> missing(Kind kind) {
    return kind.needs().stream()
        .filter(choices -> choices.stream().noneMatch(this::has))
        .map(choices -> choices.stream().map(Column::key).collect(joining(" or ")))
        .toList();
  }

  /** Whether these are the headers of a file of orders, whatever kind it was sent as. */
  boolean holdsOrders() {
    Header asOrders = new Header(names, Kind.ORDERS.headers(), Map.of());
    return asOrders.has(Column.ORDER) && asOrders.missing(Kind.ORDERS).isEmpty();
  }
}
