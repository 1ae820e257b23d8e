package dev.pleat.marketing.imports;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pleat.marketing.imports.ImportOptions.DecimalMark;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a customers file that mean nothing to Pleat. */
final class Attributes {
  private final Sheet sheet;
  private final Job job;
  private final Map<Integer, String> names = new TreeMap<>();
  private @Nullable Map<Integer, Set<DecimalMark>> marksShown;

  /** An attribute as it was written, and the number that conditions compare, if it is one. */
  record Value(String text, @Nullable Double number) {}

  Attributes(Sheet sheet, Job job) {
    this.sheet = sheet;
    this.job = job;
    int[] others = sheet.header().unmatched();
    IntStream.of(others)
        .limit(Person.MOST_ATTRIBUTES)
        .forEach(
            place -> names.put(place, Person.attributeName(sheet.header().names().get(place))));
    if (others.length > Person.MOST_ATTRIBUTES) {
      job.tally()
          .note(
              "Only the first "
                  + Person.MOST_ATTRIBUTES
                  + " other columns are kept as attributes.");
    }
  }

  Map<String, Value> read(Cells row) {
    Map<String, Value> attributes = new HashMap<>();
    names.forEach(
        (place, name) -> {
          String text = row.at(place);
          if (!text.isEmpty()) {
            attributes.putIfAbsent(
                name, new Value(text, Numbers.inAttribute(text, any -> markOf(place))));
          }
        });
    return attributes;
  }

  /** Settles a value such as 1,275 by the option, its column, or else the other columns. */
  private DecimalMark markOf(int place) {
    DecimalMark chosen = job.options().decimal();
    if (chosen != null) {
      return chosen;
    }
    if (marksShown == null) {
      marksShown = scan();
    }
    Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
    marks.addAll(marksShown.getOrDefault(place, Set.of()));
    if (marks.isEmpty()) {
      marksShown.values().forEach(marks::addAll);
    }
    if (marks.size() == 1) {
      return marks.iterator().next();
    }
    String problem =
        "Values such as 1,275 and 1.275 under %s were read with a decimal point. Is that wrong?";
    job.tally()
        .note(
            Advice.DECIMAL.after(
                problem.formatted(BadRow.quote(sheet.header().names().get(place))), job.options()));
    return DecimalMark.POINT;
  }

  private Map<Integer, Set<DecimalMark>> scan() {
    Map<Integer, Set<DecimalMark>> shown = new HashMap<>();
    try (Stream<CsvRecord> rows = sheet.rows(bytes -> {})) {
      rows.forEach(
          row -> {
            for (int place : names.keySet()) {
              String text = place < row.getFieldCount() ? Texts.clean(row.getField(place)) : "";
              if (Numbers.looksLikeAmount(text)) {
                Numbers.markShownBy(text)
                    .ifPresent(
                        shown.computeIfAbsent(place, key -> EnumSet.noneOf(DecimalMark.class))
                            ::add);
              }
            }
          });
    }
    return shown;
  }
}
