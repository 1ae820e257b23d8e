package dev.pleat.marketing.imports;

/** What a row is, in an export that lists sales among other movements of money. */
enum RowType {
  SALE,
  /** Money given back, whichever sign its amount has. */
  REFUND,
  /** Money that passed between the shop and its bank or provider. */
  NOT_AN_ORDER;

  static RowType of(Cells row) {
    String text = row.text(Column.TYPE);
    return switch (text.isEmpty() ? "" : Texts.letters(text)) {
      case "refund",
          "partialrefund",
          "paymentrefund",
          "return",
          "creditnote",
          "creditmemo",
          "chargeback" ->
          REFUND;
      case "payout", "withdrawal", "generalwithdrawal", "stripefee", "authorization", "void" ->
          NOT_AN_ORDER;
      default -> SALE;
    };
  }
}
