package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.ORDERS;
import static dev.pleat.marketing.imports.Packed.number;
import static dev.pleat.marketing.imports.Packed.row;
import static dev.pleat.marketing.imports.Packed.workbook;
import static dev.pleat.marketing.imports.Packed.zip;
import static dev.pleat.marketing.imports.Reports.BY_EMAIL;
import static dev.pleat.marketing.imports.Reports.count;
import static dev.pleat.marketing.imports.Reports.net;
import static dev.pleat.marketing.imports.Reports.said;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.shop.TestShop;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.tool.Refusal;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Zip archives and workbooks. */
class ArchivesTest {
  private static final String HEADER = row(2, "Order", "Date", "Total", "Customer ID", "Note");

  private final Database database = Databases.fresh(Dialect.SQLITE);
  private final TestShop shop = TestShop.on(database);
  private final Imports small = new Imports(shop.shop, 1 << 20);

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void aWorkbooksCellsAreReadAsTheyAreShown() {
    String first =
        row(
            3,
            number("1", 0),
            number("45689.5", 1),
            number("1.125", 0),
            number("42", 2),
            "two\nlines");
    String second =
        row(
            5,
            number("2", 0),
            number("45690", 1),
            "<c><f>A1</f><v>19.989999999999998</v></c>",
            "00042");
    String bad = row(9, "3", "soon", "5", "7");

    ImportReport report =
        load(
            ORDERS,
            workbook(row(1, "Read me"), row(1, "Sales") + HEADER + first + second + bad),
            "skipBadRows");

    // 1.125 + 19.99, to the cent.
    assertThat(shop.profile("00042").netSpend()).isEqualTo("21.12");
    assertThat(shop.number("SELECT MIN(placed_at) FROM orders"))
        .isEqualTo(Instant.parse("2025-02-01T12:00:00Z").getEpochSecond());
    assertThat(said(report)).contains("Read as orders: 'S1'", "'S0' was left out");
    assertThat(report.problems())
        .filteredOn(ImportReport.Problem::badRow)
        .map(ImportReport.Problem::line)
        .containsExactly(9L);
  }

  @Test
  void eachFileOfAnArchiveIsReadByItsOwnHeaderAndName() {
    ImportReport report =
        load(
            CUSTOMERS,
            zip(
                "list/subscribed_a.csv", "Email Address,OPTIN_TIME\na@example.com,2024-01-01",
                "list/nonsubscribed_a.csv", "OPTIN_TIME;Email Address\n2024-01-01;b@example.com",
                "orders.csv", "Order,Date,Total,Email\n1,2025-01-01,5,c@example.com",
                "__MACOSX/list/._subscribed_a.csv", "\0\5",
                "logo.png", "PNG"));

    assertThat(count(shop, "customers")).isEqualTo(2);
    assertThat(shop.who(BY_EMAIL)).containsExactly("a@example.com");
    assertThat(said(report))
        .contains("'orders.csv' was left out", "'logo.png' was left out")
        .doesNotContain("MACOSX");
  }

  @Test
  void anOrderInTwoFilesCountsOnce() {
    String file = "Order,Date,Amount\n1,2025-01-01,5";

    assertThat(said(load(ORDERS, zip("a.csv", file, "b.csv", file))))
        .contains("in an earlier file too");
    assertThat(net(shop)).isEqualTo("5.00");
  }

  @Test
  void aBadRowInOneFileStopsThemAll() {
    byte[] archive =
        zip("a.csv", "Order,Date,Total\n1,2025-01-01,5", "b.csv", "Order,Date,Total\n2,soon,5");

    assertThatThrownBy(() -> load(ORDERS, archive)).hasMessageContaining("Line 2 of b.csv");
    assertThat(count(shop, "orders")).isZero();
  }

  @Test
  void whatInflatesPastTheLimitIsRefused() {
    String half = "Order,Date,Total\n" + " ".repeat(600_000);
    String wide =
        IntStream.range(1, 100)
            .mapToObj(i -> row(i, "<c r='XFD" + i + "'><v>1</v></c>"))
            .collect(joining());

    for (byte[] bomb :
        List.of(
            zip("a.csv", half + half),
            zip("a.csv", half, "b.csv", half),
            workbook(half, half),
            workbook(wide),
            zip("a.xlsx", workbook(half), "b.xlsx", workbook(half)))) {
      assertThat(bomb.length).isLessThan(20_000);
      assertThatThrownBy(() -> load(ORDERS, bomb)).hasMessageContaining("over the limit of 1 MB");
    }
  }

  @Test
  void aWorkbookThatWouldFillTheMemoryIsRefused() {
    byte[] bomb = workbook(row(1, "x".repeat(33 << 20)));

    assertThatThrownBy(
            () -> shop.imports.run(ORDERS, new ByteArrayInputStream(bomb), ImportOptions.NONE))
        .hasMessageContaining("over 32 MB of text");
  }

  @Test
  void whatCannotBeUnpackedIsRefusedWithItsCause() {
    byte[] whole = workbook(HEADER);
    Map.of(
            "damaged", Arrays.copyOf(whole, whole.length - 30),
            "workbook cannot be read", workbook("<row><c t='what'/></row>"),
            "holds no table", zip("logo.png", "PNG"),
            "inside an archive", zip("a.csv", zip("b.csv", "")),
            "old .xls", new byte[] {(byte) 0xd0, (byte) 0xcf, 0x11, (byte) 0xe0})
        .forEach(
            (cause, file) ->
                assertThatThrownBy(() -> load(ORDERS, file))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(cause));
  }

  private ImportReport load(Kind kind, byte[] file, String... flag) {
    return small.run(
        kind,
        new ByteArrayInputStream(file),
        ImportOptions.parse(flag.length == 0 ? Map.of() : Map.of(flag[0], List.of("true"))));
  }
}
