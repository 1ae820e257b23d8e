package dev.pleat.marketing.sample;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.sql.Sql;
import dev.pleat.text.Bundled;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/**
 * The sample shop's look: its brand, its catalogue and what is in its carts. Pictures are drawn
 * inline, so nothing is fetched.
 */
public final class Storefront {
  private static final String WEBSITE = "https://fernandfig.example";
  private static final String GREEN = "1f5f4a";

  private Storefront() {}

  /** The brand's settings, as JSON. */
  public static String brand() {
    String logo =
        "viewBox='0 0 92 24'><path fill='#%1$s' d='M3 20Q2 5 18 4 19 19 5 19l8-10z'/><text x='22' y='18' font-family='Georgia,serif' font-size='14' textLength='68' lengthAdjust='spacingAndGlyphs' fill='#%1$s'>Fern &amp; Fig</text>";
    return Json.write(
        Json.object()
            .put("name", "Fern & Fig")
            .put("website", WEBSITE)
            .put("postalAddress", "1 Sample Street, Nowhere")
            .put("logoUrl", svg(logo.formatted(GREEN)))
            .put("color", "#" + GREEN)
            .put("backgroundColor", "#f4f1e8"));
  }

  /** Lists every product that was sold, and puts two in each cart. */
  static void stock(Sql sql) throws SQLException {
    for (String line : Bundled.text("sample/pictures.txt").lines().toList()) {
      String[] parts = line.split(" ", 4);
      String picture =
          "viewBox='0 0 24 24'><path fill='#%s' d='M0 0h24v24H0z'/><path fill='#%s' fill-rule='evenodd' d='%s'/>"
              .formatted(parts[1], parts[2], parts[3]);
      sql.update(
          "INSERT INTO catalogue (sku, version, name, price, image, url, category) SELECT sku, 0, name, price, ?, '/products/' || LOWER(sku), ? FROM products WHERE sku LIKE ?",
          svg(picture),
          parts[0],
          parts[0].substring(0, 3).toUpperCase(Locale.ROOT) + "-%");
    }
    List<String> codes = sql.texts("SELECT sku FROM products ORDER BY id");
    for (int id :
        sql.list(
            "SELECT id FROM customer_events WHERE name = 'Checkout Started'",
            row -> row.getInt(1))) {
      ObjectNode cart = Json.object().put("checkout_url", WEBSITE + "/cart/" + id);
      ArrayNode products = cart.putArray("products");
      products.addObject().put("sku", codes.get(id % codes.size())).put("quantity", 1);
      products.addObject().put("sku", codes.get((id + 7) % codes.size())).put("quantity", 2);
      sql.update("UPDATE customer_events SET properties = ? WHERE id = ?", Json.write(cart), id);
    }
  }

  private static String svg(String rest) {
    String image = "<svg xmlns='http://www.w3.org/2000/svg' " + rest + "</svg>";
    return "data:image/svg+xml,"
        + image.replace("#", "%23").replace("<", "%3C").replace(">", "%3E").replace(" ", "%20");
  }
}
