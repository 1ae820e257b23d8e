package dev.pleat.marketing.content;

import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.brand.Language;
import dev.pleat.text.Bundled;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * Puts an email's content in the brand's frame: one column that shrinks to a phone's width. Every
 * style is inline, as many mail programs drop style sheets. It is for one thread at a time.
 */
final class EmailLayout {
  private static final Pattern OWN_DESIGN = Pattern.compile("(?i)^<table\\b|<(html|body)\\b");
  private static final String FRAME =
      Bundled.text("pages/email.html").replaceAll("\\s+", " ").replace("> <", "><").strip();
  private static final String DARK = "#1c1c1c";
  private static final String WHITE = "#ffffff";
  private static final String PAPER = "#f3f2ef";

  /** What WCAG asks of ordinary text. */
  private static final double LEAST_CONTRAST = 4.5;

  private final Brand brand;
  private final Language language;
  private final Document frame = Jsoup.parse(FRAME);

  /**
   * Styles by selector. An element's own style comes before these, and the earlier of them before
   * the later.
   */
  private final Map<String, String> styles = new LinkedHashMap<>();

  /**
   * An email.
   *
   * @param content the part that the template wrote
   * @param text that and the footer, as plain text
   */
  record Page(Document document, Element content, String text) {}

  EmailLayout(Brand brand, Language language) {
    this.brand = brand;
    this.language = language;
    String colour = brand.color().isEmpty() ? DARK : brand.color();
    boolean dark = contrastWithWhite(colour) >= LEAST_CONTRAST;
    String ink = dark ? colour : DARK;
    styles.put(
        "a.button",
        "display:inline-block;padding:12px 28px;border-radius:6px;font-weight:bold;text-decoration:none;background:%s;color:%s"
            .formatted(colour, dark ? WHITE : "#000000"));
    styles.put("a:not(.button):not([style])", "color:" + ink);
    styles.put("p:has(> a.button)", "margin:20px 0;text-align:center");
    styles.put("p", "margin:0 0 16px");
    styles.put("h1", "margin:0 0 16px;font:28px/1.2 Georgia,serif");
    styles.put("h2", "margin:24px 0 8px;font:20px/1.3 Georgia,serif");
    styles.put("img", "max-width:100%;height:auto;border:0");

    frame.expectFirst("html").attr("lang", language.locale().toLanguageTag());
    frame
        .expectFirst("#page")
        .attr("bgcolor", brand.backgroundColor().isEmpty() ? PAPER : brand.backgroundColor());
    Element sheet =
        frame.expectFirst("#sheet").attr("dir", language.readsRightToLeft() ? "rtl" : "ltr");
    underlay(sheet, "border-top:6px solid " + colour);
    Element header = frame.expectFirst("#header");
    underlay(header, "color:" + ink);
    if (!brand.logoUrl().isEmpty()) {
      header
          .appendElement("img")
          .attr("src", brand.logoUrl())
          .attr("alt", brand.name())
          .attr("height", "48")
          .attr("style", "max-width:100%;object-fit:contain;border:0");
    } else if (brand.name().isEmpty()) {
      header.attr("style", "");
    } else {
      header.text(brand.name());
    }
  }

  /** A whole page, or a table, is somebody's own design, and gets only the footer. */
  Page around(String html, String unsubscribe) {
    if (OWN_DESIGN.matcher(html).find()) {
      Document own = Jsoup.parse(html);
      addFooter(own.body(), unsubscribe).attr("align", "center");
      return new Page(own, own.body(), PlainText.of(own.body()));
    }
    Document page = frame.clone();
    Element content = page.expectFirst("#content");
    Element footer = page.expectFirst("#footer");
    page.select("[id]").removeAttr("id");
    content.appendChildren(List.copyOf(Jsoup.parseBodyFragment(html).body().childNodes()));
    styles.forEach(
        (selector, style) -> content.select(selector).forEach(each -> underlay(each, style)));
    addFooter(footer, unsubscribe);
    return new Page(page, content, (PlainText.of(content) + "\n\n" + PlainText.of(footer)).strip());
  }

  private Element addFooter(Element parent, String unsubscribe) {
    Element footer =
        parent
            .appendElement("p")
            .attr("style", "color:#595959;font:12px/1.6 Helvetica,Arial,sans-serif");
    for (String line : List.of(brand.name(), brand.postalAddress())) {
      if (!line.isEmpty()) {
        footer.appendText(line).appendElement("br");
      }
    }
    footer
        .appendElement("a")
        .attr("href", unsubscribe)
        .attr("style", "color:#595959")
        .text(language.unsubscribe());
    return footer;
  }

  private static void underlay(Element element, String style) {
    element.attr("style", element.hasAttr("style") ? style + ";" + element.attr("style") : style);
  }

  private static double contrastWithWhite(String colour) {
    double[] weights = {0.2126, 0.7152, 0.0722};
    double luminance = 0;
    for (int i = 0; i < weights.length; i++) {
      double level = Integer.parseInt(colour.substring(1 + 2 * i, 3 + 2 * i), 16) / 255.0;
      luminance +=
          weights[i] * (level <= 0.04045 ? level / 12.92 : Math.pow((level + 0.055) / 1.055, 2.4));
    }
    return 1.05 / (luminance + 0.05);
  }
}
