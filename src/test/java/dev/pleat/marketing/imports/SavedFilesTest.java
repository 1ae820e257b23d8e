package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.ORDERS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.tool.Refusal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them give the clean file's result, or a message that names the cause. */
class SavedFilesTest {
  private static final String CLEAN =
      """
      InvoiceNo|Description|Quantity|InvoiceDate|UnitPrice|CustomerID
      1|Café mug|2|2025-02-01 14:05|1250.50|7
      2|Café mug|-1|2025-02-13 09:00|1.125|7
      """;

  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestShop shop = TestShop.on(database);

  @AfterEach
  void close() {
    database.close();
  }

  static Stream<Named<byte[]>> savings() throws IOException {
    String commas = CLEAN.replace('|', ',');
    String semicolons = CLEAN.replace('|', ';');
    return Stream.of(
        text("commas", commas),
        text("tabs", CLEAN.replace('|', '\t')),
        text("decimal commas", semicolons.replace("1250.50", "1.250,50").replace("1.125", "1,125")),
        text(
            "thousands and signs",
            semicolons.replace("1250.50", "£1,250.50").replace("-1;", "(1);")),
        text("a byte-order mark and CRLF", "\uFEFF" + commas.replace("\n", "\r\n")),
        text("CR", commas.replace('\n', '\r')),
        text(
            "a title and blank rows",
            "Sales, 2025\n\nDate:,today\n" + commas.replace("7\n", "7\n,,,,,\n \n")),
        text("a row of totals", commas + "Total,,1,,1251.625,\n"),
        text("spaces and quotes", CLEAN.replace("|", ", ").replace("Café mug", "\"Café mug\"")),
        text(
            "other spellings",
            commas.replace("InvoiceNo", " invoice_no").replace("UnitPrice", "UNIT PRICE (GBP)")),
        text(
            "day first",
            commas.replace("2025-02-01", "01/02/2025").replace("2025-02-13", "13/02/2025")),
        text(
            "month first",
            commas.replace("2025-02-01 14:05", "2/1/25 2:05 PM").replace("2025-02-13", "2/13/25")),
        text(
            "month names",
            commas.replace("2025-02-01", "1 Feb 2025").replace("2025-02-13", "13-Feb-25")),
        named("UTF-16", ("\uFEFF" + commas).getBytes(UTF_16LE)),
        named("gzip", gzip(commas)));
  }

  @ParameterizedTest
  @MethodSource("savings")
  void everySavingGivesTheSameResult(byte[] file) {
    assertThat(load(shop.imports, file).imported()).isEqualTo(2);

    assertThat(shop.everyone().netSpend()).isEqualTo("2499.875");
    assertThat(shop.number("SELECT MIN(placed_at) FROM orders"))
        .isEqualTo(Instant.parse("2025-02-01T14:05:00Z").getEpochSecond());
    assertThat(shop.who("{'field':'product','op':'=','value':'Café mug'}")).containsExactly("7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1;01/02/2025;5;7                   | Add dateOrder=day-first or dateOrder=month-first
          1;13/02/2025;5;7~2;02/13/2025;5;7  | does not settle which
          1;2025-02-01;1.234;7               | Add decimal=point or decimal=comma
          1;2025-02-30;5;7                   | Line 2: Date '2025-02-30' is not a date
          1;45689;5;7                        | spreadsheet's serial number
          1;2025-02-01;NaN;7                 | Total 'NaN' is not a number
          1;2025-02-01;1e99;7                | is not a number under 100 billion
          1;2025-02-01;$5;7~2;2025-02-01;€5;7 | Convert them to one currency
          1;2025-02-01;5;7.01E+12            | A spreadsheet has rounded the id
          1;2025-02-01;5;50;7                | The row has 5 fields and the header has 4
          1;2025-02-01;5                     | The row has 3 fields
          1;2025-02-01;"5;7                  | a quote that is not closed
          ;2025-02-01;5;7                    | Order is empty
          """)
  void whatCannotBeReadSafelyIsRefusedWithItsCause(String rows, String cause) {
    assertThatThrownBy(
            () -> shop.load(ORDERS, "Order;Date;Total;Customer ID\n" + rows.replace('~', '\n')))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
    assertThat(shop.number("SELECT COUNT(*) FROM orders")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1, 1100000", "20, 60000"})
  void aRowThatIsTooLargeIsRefusedAsSuch(int cells, int characters) {
    String file =
        "Order;Date;Total;Customer ID\n1;2025-02-01;5;7\n2;2025-02-01;5"
            + (";" + "x".repeat(characters)).repeat(cells);
    assertThatThrownBy(() -> shop.load(ORDERS, file))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.TOO_LARGE))
        .hasMessageContainingAll("a row is too large", "1,048,576 characters", "line 3");
    assertThat(shop.number("SELECT COUNT(*) FROM orders")).isZero();
  }

  @Test
  void optionsSettleWhatTheFileCannot() {
    String file = "Nr;Tag;Betrag;Kunde\n1;01/02/2025;1.234;7";
    assertThatThrownBy(() -> shop.load(ORDERS, file))
        .hasMessageContaining("needs a column for date")
        .hasMessageContaining("'Betrag'");

    shop.load(
        ORDERS,
        file,
        "map=order:Nr",
        "map=date:Tag",
        "map=total:betrag",
        "map=customer_id:Kunde",
        "dateOrder=day-first",
        "decimal=comma");

    assertThat(shop.profile("7").netSpend()).isEqualTo("1234.00");
    assertThat(shop.profile("7").lastPurchase()).isEqualTo("2025-02-01");
  }

  @Test
  void bytesThatAreNotTheFileAreNamed() throws IOException {
    byte[] zipped = gzip(CLEAN);

    assertThatThrownBy(() -> load(shop.imports, new byte[0]))
        .hasMessageContaining("The file is empty");
    assertThatThrownBy(() -> load(shop.imports, CLEAN.getBytes(ISO_8859_1)))
        .hasMessageContaining("is not UTF-8");
    assertThatThrownBy(() -> load(shop.imports, Arrays.copyOf(zipped, zipped.length - 9)))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> load(shop.imports, new byte[] {'P', 'K', 3, 4}))
        .hasMessageContaining("damaged");
  }

  @Test
  void aFilePastTheLimitIsRefusedZippedOrNot() throws IOException {
    Imports small = new Imports(shop.shop, 1 << 20);
    String large = CLEAN + "3|Mug|1|2025-02-13|1|7\n".repeat(50_000);

    for (byte[] file : List.of(large.getBytes(UTF_8), gzip(large))) {
      assertThatThrownBy(() -> load(small, file)).hasMessageContaining("over the limit of 1 MB");
    }
    assertThat(shop.number("SELECT COUNT(*) FROM orders")).isZero();
  }

  @Test
  void aPreviewShowsTheMatchesAndWhatIsMissing() {
    byte[] start = "Title\nInvoiceNo;Sold on;UnitPrice\n1;today;5\n2;\"cut".getBytes(UTF_8);

    ImportPreview preview =
        shop.imports.preview(ORDERS, new ByteArrayInputStream(start), ImportOptions.NONE);

    assertThat(preview.mapping()).isEqualTo(Map.of("order", "InvoiceNo", "price", "UnitPrice"));
    assertThat(preview.missing()).containsExactly("date");
    assertThat(preview.rows()).containsExactly(List.of("1", "today", "5"));
  }

  private static ImportReport load(Imports imports, byte[] file) {
    return imports.run(ORDERS, new ByteArrayInputStream(file), ImportOptions.NONE);
  }

  private static Named<byte[]> text(String name, String content) {
    return named(name, content.getBytes(UTF_8));
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
