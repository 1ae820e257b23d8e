package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.tool.Refusal;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Turns one template into each person's message. It is for one thread at a time. */
public final class Composer {
  static final Pattern WEB_ADDRESS =
      Pattern.compile("(?i)(https?://|www\\.)[^\\s<>\"]*[^\\s<>\".,;:!?)]");

  private static final int LONGEST_SUBJECT = 250;
  private static final int LONGEST_SMS = 1_600;

  private final Channel channel;
  private final Brand brand;
  private final Liquid subject;
  private final Liquid body;

  Composer(Template template, Brand brand, @Nullable String currency) {
    this.channel = template.channel();
    this.brand = brand;
    NumberFormat money = moneyFormat(currency);
    this.subject =
        new Liquid(
            "subject", requireNonNullElse(template.subject(), ""), Liquid.Target.TEXT, money);
    this.body =
        new Liquid(
            "body",
            template.body(),
            channel == Channel.EMAIL ? Liquid.Target.HTML : Liquid.Target.TEXT,
            money);
  }

  public Channel channel() {
    return channel;
  }

  /** Refuses a template that names anything but these variables. */
  void check(Map<String, Object> example) {
    subject.check(example);
    body.check(example);
  }

  /** The message for one person, or a refusal that says why there can be none. */
  public Rendered compose(Profile customer, MessageLinks links) {
    Map<String, Object> variables = Variables.of(customer, brand, links.unsubscribe());
    String title = oneLine(subject.render(variables));
    String text = body.render(variables).strip();
    if (text.isEmpty() || (title.isEmpty() && channel != Channel.SMS)) {
      throw Refusal.invalid("The subject or the body comes out empty.");
    }
    if (title.length() > LONGEST_SUBJECT) {
      throw Refusal.invalid("The subject comes out over " + LONGEST_SUBJECT + " characters.");
    }
    if (channel == Channel.SMS && text.length() > LONGEST_SMS) {
      throw Refusal.invalid("The SMS comes out over " + LONGEST_SMS + " characters.");
    }
    return switch (channel) {
      case EMAIL -> email(title, text, links);
      case SMS -> new Rendered(null, text, null, addressesIn(text), SmsParts.of(text));
      case PUSH, IN_APP -> new Rendered(title, text, null, addressesIn(text), null);
    };
  }

  /** What printed nothing in the last message. */
  Set<String> blanks() {
    return Stream.concat(subject.blanks().stream(), body.blanks().stream()).collect(toSet());
  }

  private Rendered email(String title, String html, MessageLinks links) {
    Document page = Jsoup.parse(html);
    page.outputSettings().prettyPrint(false);
    List<Element> anchors =
        page.select("a[href~=(?i)^\\s*https?://]").stream()
            .filter(anchor -> !anchor.attr("href").equals(links.unsubscribe()))
            .toList();
    List<String> destinations = anchors.stream().map(a -> a.attr("href").strip()).toList();
    addFooter(page.body(), links.unsubscribe());
    String text = PlainText.of(page.body());
    links
        .tracking()
        .ifPresent(
            tracking -> {
              for (int i = 0; i < anchors.size(); i++) {
                anchors.get(i).attr("href", tracking.click() + i);
              }
              Element image = page.body().appendElement("img").attr("src", tracking.open());
              image.attr("width", "1").attr("height", "1").attr("alt", "");
            });
    return new Rendered(title, text, page.outerHtml(), destinations, null);
  }

  private void addFooter(Element body, String unsubscribe) {
    Element footer = body.appendElement("p").attr("style", "color:#595959;font-size:12px");
    for (String line : List.of(brand.name(), brand.postalAddress())) {
      if (!line.isEmpty()) {
        footer.appendText(line).appendElement("br");
      }
    }
    footer.appendElement("a").attr("href", unsubscribe).text("Unsubscribe");
  }

  static List<String> addressesIn(String text) {
    return WEB_ADDRESS.matcher(text).results().map(match -> match.group()).toList();
  }

  /** Text that cannot start another line, and so another header. */
  static String oneLine(String text) {
    return text.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip();
  }

  private static NumberFormat moneyFormat(@Nullable String code) {
    if (code == null) {
      NumberFormat plain = NumberFormat.getNumberInstance(Locale.ENGLISH);
      plain.setMinimumFractionDigits(2);
      plain.setMaximumFractionDigits(2);
      return plain;
    }
    Currency currency = Currency.getInstance(code);
    NumberFormat format = NumberFormat.getCurrencyInstance(Locale.ENGLISH);
    format.setCurrency(currency);
    format.setMinimumFractionDigits(currency.getDefaultFractionDigits());
    format.setMaximumFractionDigits(currency.getDefaultFractionDigits());
    return format;
  }
}
