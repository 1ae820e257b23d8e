package dev.pleat.marketing.product;

import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Looks products up, in the catalogue and in the orders. */
@Singleton
public record Products(Shop shop) {
  private static final int MOST_WORDS = 8;
  private static final String ALL = "SELECT * FROM product_details d WHERE";
  private static final String BEST_FIRST = "ORDER BY d.purchases DESC, d.sku";

  /** Brings the usual names and prices up to date. Call it outside any transaction. */
  public void refresh() {
    shop.keepFresh("products", UsualSales::plan);
  }

  /** The product with this code, or else the best seller with this name. */
  public Optional<Product> find(String codeOrName) {
    refresh();
    return shop.read(sql -> find(sql, codeOrName));
  }

  /**
   * The same, inside the caller's transaction, with names and prices as of the last {@link
   * #refresh}.
   */
  public static Optional<Product> find(Sql sql, String codeOrName) throws SQLException {
    String text = codeOrName.strip();
    Optional<Product> exact = sql.first(ALL + " d.sku = ?", Product::read, text);
    if (exact.isPresent()) {
      return exact;
    }
    return Clause.of(ALL)
        .then(known(column -> Clause.of("LOWER(" + column + ") = LOWER(?)", text)))
        .then(BEST_FIRST + " LIMIT 1")
        .rows(sql, Product::read)
        .stream()
        .findFirst();
  }

  /** The goods with every one of these words in a name, code or category, best sellers first. */
  public Page<Product> search(String words, int offset, int limit) {
    List<Clause> tests = new ArrayList<>(List.of(Clause.of("d.goods = 1")));
    Stream.of(words.split("[\\s\\p{Cntrl}]+"))
        .filter(word -> !word.isEmpty())
        .limit(MOST_WORDS)
        .map(Products::mentioning)
        .forEach(tests::add);
    Clause matching = Clause.join(" AND ", tests);
    refresh();
    return shop.read(
        sql ->
            new Page<>(
                Clause.of(ALL)
                    .then(matching)
                    .then(BEST_FIRST + " LIMIT ? OFFSET ?", limit, offset)
                    .rows(sql, Product::read),
                Clause.of("SELECT COUNT(*) FROM product_details d WHERE")
                    .then(matching)
                    .number(sql)));
  }

  private static Clause mentioning(String word) {
    Function<String, Clause> test =
        column ->
            Clause.of("LOWER(" + column + ") LIKE LOWER(?) ESCAPE '!'", Clause.containing(word));
    return known(test).then("OR").then(test.apply("d.category")).between("(", ")");
  }

  /**
   * SQL about the row {@code d} of {@code product_details}: its code, or any name that it has had,
   * passes a test.
   *
   * @param test given a column, tests its text
   */
  public static Clause known(Function<String, Clause> test) {
    Clause former =
        test.apply("n.name")
            .between("d.id IN (SELECT n.product_id FROM product_names n WHERE ", ")");
    return Clause.join(" OR ", List.of(test.apply("d.sku"), test.apply("d.name"), former))
        .between("(", ")");
  }
}
