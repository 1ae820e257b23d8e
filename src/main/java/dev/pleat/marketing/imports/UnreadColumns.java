package dev.pleat.marketing.imports;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the columns that an import does not read, though they seem to hold money or consent. */
final class UnreadColumns {
  private static final Pattern MONEY =
      Pattern.compile(
          "\\b(sub)?(total|amount|price|cost|sales|revenue|refund|return|credit|chargeback|discount|tax|vat|shipping|fee|value|paid|gross|net|spen[dt])(s|es|ed)?\\b");
  private static final Pattern CAMPAIGN_MONEY =
      Pattern.compile("\\b(revenue|sales|value|orders?|purchases|conversions)\\b");
  private static final Pattern PRODUCT_MONEY =
      Pattern.compile("\\b(sale|special|discount(ed)?) price\\b");
  private static final Pattern NOT_MONEY =
      Pattern.compile(
          "\\b(id|number|date|at|rate|zip|postcode|code|phone|street|address\\d?|name|weight|quantity|items|method)\\b");

  /** What an order's total already includes, or what comes off the shop's side of it. */
  private static final Pattern PART_OF_TOTAL =
      Pattern.compile(
          "(?!.*(refund|\\b(inc|incl|ex|excl)\\b)).*(subtotal|discount|tax|vat|shipping|fee|price|cost).*");

  private static final Pattern AMOUNT =
      Pattern.compile("(?=.*[1-9])[-(']{0,2}\\D{0,4}[\\d., ']{1,25}\\D{0,4}");

  private final Header header;
  private final Kind kind;
  private final List<Integer> maybeMoney = new ArrayList<>();
  private final List<String> money = new ArrayList<>();

  UnreadColumns(Header header, Kind kind) {
    this.header = header;
    this.kind = kind;
    for (int place : header.unmatched()) {
      String words = Texts.words(header.names().get(place));
      Pattern sought =
          switch (kind) {
            case CAMPAIGNS -> CAMPAIGN_MONEY;
            case PRODUCTS -> PRODUCT_MONEY;
            default -> MONEY;
          };
      boolean named = sought.matcher(words).find();
      boolean included = header.has(Column.TOTAL) && PART_OF_TOTAL.matcher(words).matches();
      // A customer's other columns are read, as attributes.
      if (named && !included && !NOT_MONEY.matcher(words).find() && kind != Kind.CUSTOMERS) {
        maybeMoney.add(place);
      }
    }
  }

  /** A column is worth a mention once it has held an amount other than zero. */
  void see(CsvRecord row) {
    for (int i = 0; i < maybeMoney.size(); i++) {
      int place = maybeMoney.get(i);
      String text = place < row.getFieldCount() ? row.getField(place).strip() : "";
      if (!text.isEmpty() && text.length() < 40 && AMOUNT.matcher(text).matches()) {
        money.add(header.names().get(place));
        maybeMoney.remove(i--);
      }
    }
  }

  void report(Tally tally, ImportOptions options) {
    if (!money.isEmpty()) {
      String problem = "Not read, though they look like money: %s. Should one of them count?";
      tally.note(Advice.MAP.after(problem.formatted(Texts.listed(money)), options));
    }
    List<String> consent = ConsentColumns.unreadIn(header);
    if (kind == Kind.ORDERS && !consent.isEmpty()) {
      tally.note(
          "Not read, though they look like consent: %s. Consent comes from an import of customers."
              .formatted(Texts.listed(consent)));
    }
  }
}
