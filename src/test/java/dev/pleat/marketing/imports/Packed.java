package dev.pleat.marketing.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Makes zip archives and workbooks. */
final class Packed {
  private Packed() {}

  /** An archive of names and their contents, in turn. A content is text or bytes. */
  static byte[] zip(Object... entries) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < entries.length; i += 2) {
        zip.putNextEntry(new ZipEntry((String) entries[i]));
        zip.write(
            entries[i + 1] instanceof String text ? text.getBytes(UTF_8) : (byte[]) entries[i + 1]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** A workbook with these rows in sheets S0, S1 and so on. Style 1 is a date, and 2 is 00000. */
  static byte[] workbook(String... sheets) {
    List<Object> parts = new ArrayList<>();
    StringBuilder names = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int i = 0; i < sheets.length; i++) {
      names.append("<sheet name='S%1$d' sheetId='%1$d' r:id='r%1$d'/>".formatted(i));
      links.append("<Relationship Id='r%1$d' Target='s%1$d.xml'/>".formatted(i));
      parts.addAll(
          List.of(
              "xl/s" + i + ".xml",
              "<worksheet><sheetData>" + sheets[i] + "</sheetData></worksheet>"));
    }
    parts.addAll(
        List.of(
            "[Content_Types].xml",
            "<Types><Override PartName='/xl/styles.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>",
            "xl/styles.xml",
            "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='00000'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='22'/><xf numFmtId='164'/></cellXfs></styleSheet>",
            "xl/workbook.xml",
            "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets>"
                + names
                + "</sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
            "<Relationships>" + links + "</Relationships>"));
    return zip(parts.toArray());
  }

  /** A row of cells, each text unless it is already XML. */
  static String row(int number, String... cells) {
    StringBuilder row = new StringBuilder("<row r='" + number + "'>");
    for (String cell : cells) {
      row.append(
          cell.startsWith("<c") ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>");
    }
    return row + "</row>";
  }

  static String number(String value, int style) {
    return "<c s='" + style + "'><v>" + value + "</v></c>";
  }
}
