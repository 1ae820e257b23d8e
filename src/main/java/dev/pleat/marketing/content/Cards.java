package dev.pleat.marketing.content;

import static java.util.stream.Collectors.joining;

import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import liqp.TemplateContext;
import liqp.filters.Filter;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * The filter {@code cards}, which lays out products: as tiles, or as rows if they have quantities.
 * Its arguments are more products, and the most to show. Outside an email it lists their names.
 */
final class Cards extends Filter {
  private static final int USUAL_MOST = 6;
  private static final String PLAIN_LINK = "color:inherit;text-decoration:none";
  private static final String MUTED = "color:#595959;font-size:14px";

  private final Liquid.Target target;
  private final NumberFormat money;

  /** HTML whose text is already escaped. */
  record Markup(String html) {
    @Override
    public String toString() {
      return html;
    }
  }

  Cards(Liquid.Target target, NumberFormat money) {
    super("cards");
    this.target = target;
    this.money = money;
  }

  @Override
  public Object apply(@Nullable Object value, TemplateContext context, Object... params) {
    List<Map<?, ?>> all = new ArrayList<>();
    collect(value, all);
    int most = USUAL_MOST;
    for (Object param : params) {
      if (param instanceof Number number) {
        most = Math.max(1, number.intValue());
      } else {
        collect(param, all);
      }
    }
    List<Map<?, ?>> shown = all.subList(0, Math.min(most, all.size()));
    if (target == Liquid.Target.TEXT || shown.isEmpty()) {
      return shown.stream().map(product -> text(product, "name")).collect(joining(", "));
    }
    Document page = Document.createShell("");
    page.outputSettings().prettyPrint(false);
    if (shown.get(0).containsKey("quantity")) {
      rows(page.body(), shown, all.size() - shown.size());
    } else {
      tiles(page.body(), shown);
    }
    return new Markup(page.body().html());
  }

  private static void collect(@Nullable Object value, List<Map<?, ?>> products) {
    if (value instanceof Map<?, ?> product && product.containsKey("sku")) {
      products.add(product);
    } else if (value instanceof Collection<?> list) {
      list.forEach(each -> collect(each, products));
    } else if (value instanceof Object[] array) {
      collect(Arrays.asList(array), products);
    } else if (value != null) {
      throw new IllegalArgumentException(
          "cards takes products, such as customer.recommendations or cart.items");
    }
  }

  /** Tiles of a fixed width wrap by themselves, so they need no media query. */
  private void tiles(Element parent, List<Map<?, ?>> products) {
    int width = products.size() == 1 ? 300 : 152;
    Element shelf =
        parent.appendElement("div").attr("style", "margin:8px -8px 12px;text-align:center");
    for (Map<?, ?> product : products) {
      Element tile =
          shelf
              .appendElement("div")
              .attr(
                  "style",
                  "display:inline-block;vertical-align:top;width:%spx;max-width:94%%;margin:8px;font-size:14px;line-height:1.35"
                      .formatted(width));
      Element link = linked(tile, product);
      picture(link, product, width)
          .ifPresent(image -> image.attr("style", image.attr("style") + ";margin-bottom:8px"));
      link.appendElement("strong").text(text(product, "name"));
      price(product)
          .ifPresent(
              price ->
                  link.appendElement("br")
                      .after(new Element("span").attr("style", MUTED).text(price)));
    }
  }

  private void rows(Element parent, List<Map<?, ?>> items, int more) {
    Element table =
        parent
            .appendElement("table")
            .attr("role", "presentation")
            .attr("width", "100%")
            .attr("style", "border-collapse:collapse;margin:8px 0 20px");
    String cell = "padding:12px 0;border-bottom:1px solid #e6e6e6";
    boolean pictured = items.stream().anyMatch(item -> item.containsKey("image"));
    for (Map<?, ?> item : items) {
      Element row = table.appendElement("tr");
      if (pictured) {
        picture(row.appendElement("td").attr("width", "88").attr("style", cell), item, 72);
      }
      Element link =
          linked(
              row.appendElement("td").attr("style", cell + ";font-size:15px;line-height:1.35"),
              item);
      link.appendElement("strong").text(text(item, "name"));
      String times = text(item, "quantity") + " × ";
      Optional<String> price = item.containsKey("paid") ? Optional.empty() : price(item);
      price.ifPresent(
          each ->
              link.appendElement("br")
                  .after(new Element("span").attr("style", MUTED).text(times + each)));
    }
    if (more > 0) {
      table
          .appendElement("tr")
          .appendElement("td")
          .attr("colspan", pictured ? "2" : "1")
          .attr("style", "padding-top:12px;" + MUTED)
          .text("+ " + more);
    }
  }

  private static Element linked(Element parent, Map<?, ?> product) {
    return product.containsKey("url")
        ? parent.appendElement("a").attr("href", text(product, "url")).attr("style", PLAIN_LINK)
        : parent;
  }

  /** The name is beside it, so it needs no alternative text. */
  private static Optional<Element> picture(Element parent, Map<?, ?> product, int width) {
    return Optional.ofNullable(product.get("image"))
        .map(
            address ->
                parent
                    .appendElement("img")
                    .attr("src", address.toString())
                    .attr("alt", "")
                    .attr("width", String.valueOf(width))
                    .attr("style", "display:block;border-radius:6px"));
  }

  private Optional<String> price(Map<?, ?> product) {
    return Optional.ofNullable(product.get("price")).map(money::format);
  }

  private static String text(Map<?, ?> product, String key) {
    return Objects.toString(product.get(key), "");
  }
}
