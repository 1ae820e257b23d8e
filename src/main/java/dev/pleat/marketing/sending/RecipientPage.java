package dev.pleat.marketing.sending;

import dev.pleat.text.Bundled;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** The HTML that recipients see. The shop's name is empty until the brand has one. */
final class RecipientPage {
  private RecipientPage() {}

  static String offer(String shop) {
    return page(shop, "Unsubscribe?", willStop(shop)).outerHtml();
  }

  static String unsubscribed(String shop) {
    return notice(shop, "You are unsubscribed", willStop(shop));
  }

  static String notice(String shop, String heading, String text) {
    Document page = page(shop, heading, text);
    page.select("form").remove();
    return page.outerHtml();
  }

  private static String willStop(String shop) {
    return "You will get no more of these messages"
        + (shop.isEmpty() ? "." : " from " + shop + ".");
  }

  private static Document page(String shop, String heading, String text) {
    Document page = Jsoup.parse(Bundled.text("pages/recipient.html"));
    page.title(shop.isEmpty() ? heading : heading + " · " + shop);
    page.expectFirst("header").text(shop);
    page.expectFirst("h1").text(heading);
    page.expectFirst("p").text(text);
    return page;
  }
}
