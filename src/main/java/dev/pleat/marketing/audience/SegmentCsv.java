package dev.pleat.marketing.audience;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A segment's members as CSV that is safe to open in a spreadsheet. */
record SegmentCsv(Segments segments, Profiles profiles) {
  private static final int PAGE = 2_000;

  /**
   * What a spreadsheet would take for the start of a formula, also after a separator of its own.
   */
  private static final Pattern FORMULA = Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\"]*[-+=@－＋＝＠])");

  private static final List<String> HEADER =
      List.of(
          "Customer ID",
          "Email",
          "Phone",
          "First Name",
          "Last Name",
          "Country",
          "Net Spend",
          "Orders",
          "Last Purchase",
          "Value Tier",
          "Reachable By");

  void write(Condition condition, OutputStream out) throws IOException {
    Writer text = new OutputStreamWriter(out, UTF_8);
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    text.write('\uFEFF');
    try (CsvWriter csv = CsvWriter.builder().quoteStrategy(QuoteStrategies.NON_EMPTY).build(text)) {
      csv.writeRecord(HEADER);
      List<Long> ids = segments.members(condition, 0, PAGE);
      while (!ids.isEmpty()) {
        profiles.of(ids).stream()
            .filter(SegmentCsv::isNamed)
            .map(SegmentCsv::row)
            .forEach(csv::writeRecord);
        ids = segments.members(condition, ids.get(ids.size() - 1), PAGE);
      }
    }
  }

  /** An erased customer is not. */
  private static boolean isNamed(Profile person) {
    return person.customerId() != null || person.email() != null || person.phone() != null;
  }

  private static List<String> row(Profile person) {
    Profile.Prediction prediction = person.prediction();
    return List.of(
        text(person.customerId()),
        text(person.email()),
        text(person.phone()),
        text(person.firstName()),
        text(person.lastName()),
        text(person.country()),
        person.netSpend().toPlainString(),
        Long.toString(person.orders()),
        Objects.toString(person.lastPurchase(), ""),
        prediction == null ? "" : prediction.valueTier(),
        String.join(" ", person.reachableBy()));
  }

  private static String text(@Nullable String value) {
    return value == null ? "" : FORMULA.matcher(value).replaceAll("$1'");
  }
}
