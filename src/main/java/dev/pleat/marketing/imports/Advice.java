package dev.pleat.marketing.imports;

/** How to put a problem right: by an option, or by a choice on the Import page. */
enum Advice {
  SKIP(
      "Correct the file, or add skipBadRows=true to import the other rows.",
      "Correct the file and choose it again, or choose to skip these rows."),
  DATE_ORDER("Add dateOrder=day-first or dateOrder=month-first.", "Choose one under Dates."),
  DECIMAL("Add decimal=point or decimal=comma.", "Choose one under Decimal mark."),
  ENCODING(
      "Save the file as CSV UTF-8, or name its encoding, as in encoding=windows-1252.",
      "Save the file as CSV UTF-8, or choose its Encoding."),
  MAP("Name the column with map=column:Header.", "Choose above the column what it holds."),
  AMOUNT(
      "If so, add map=price: to leave the price out.", "If so, choose Not used above the price."),
  CONSENT(
      "Map one as email_consent, or add consent=email if everyone in it agreed.",
      "Choose the column that does, or say under Consent that everyone agreed.");

  private final String byOption;
  private final String onPage;

  Advice(String byOption, String onPage) {
    this.byOption = byOption;
    this.onPage = onPage;
  }

  String after(String problem, ImportOptions options) {
    return problem + " " + (options.fromPage() ? onPage : byOption);
  }
}
