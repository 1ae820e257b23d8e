package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.brand.Language;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import java.sql.SQLException;
import java.text.NumberFormat;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
  private final EmailLayout layout;
  private final Map<String, Optional<Product>> productsSeen = new HashMap<>();
  private final Set<String> named = new TreeSet<>();
  private final Set<String> needed = new TreeSet<>();
  private final Map<String, Optional<Product>> products = new TreeMap<>();

  /**
   * @param catalogue finds a product by its code or name
   */
  Composer(
      Template template,
      Brand brand,
      @Nullable String currency,
      Function<String, Optional<Product>> catalogue) {
    this.channel = template.channel();
    this.brand = brand;
    Language language = Language.of(requireNonNullElse(template.language(), brand.language()));
    NumberFormat money = moneyFormat(currency, language.locale());
    this.subject =
        new Liquid(
            "subject",
            requireNonNullElse(template.subject(), ""),
            Liquid.Target.TEXT,
            language.locale(),
            money);
    this.body =
        new Liquid(
            "body",
            template.body(),
            channel == Channel.EMAIL ? Liquid.Target.HTML : Liquid.Target.TEXT,
            language.locale(),
            money);
    this.layout = new EmailLayout(brand, language);
    List<LiquidUsage> parts = List.of(subject.usage(), body.usage());
    for (String name : Activities.NAMES) {
      if (parts.stream().anyMatch(part -> part.names(name))) {
        named.add(name);
      }
      if (parts.stream().anyMatch(part -> part.names(name) && !part.tests(name))) {
        needed.add(name);
      }
    }
    parts.stream()
        .flatMap(LiquidUsage::products)
        .forEach(code -> products.computeIfAbsent(code, catalogue));
  }

  /**
   * Reads what the template names of a person's cart, order and event, in the caller's transaction.
   */
  public Addressee address(Sql sql, ShopStatus shop, Profile customer, Trigger trigger)
      throws SQLException {
    return new Addressee(
        customer,
        named.isEmpty()
            ? Map.of()
            : new Activities(new EventItems(sql, brand.website(), productsSeen), shop)
                .of(customer.id(), trigger, named));
  }

  boolean namesActivity() {
    return !named.isEmpty();
  }

  /** Those of cart, order and event without which the message makes no sense. */
  Set<String> needed() {
    return needed;
  }

  /** The first of those that a person lacks, and so cannot be sent the message. */
  public Optional<String> lacking(Addressee addressee) {
    return needed.stream().filter(name -> !addressee.activity().containsKey(name)).findFirst();
  }

  /** The person with made-up values for whatever they lack. */
  Addressee completed(Addressee addressee) {
    Map<String, Object> activity = new HashMap<>(Variables.madeUpActivity());
    activity.keySet().retainAll(needed);
    activity.putAll(addressee.activity());
    return new Addressee(addressee.profile(), activity);
  }

  /** The products that the template looks up. */
  List<Product> products() {
    return products.values().stream()
        .flatMap(Optional::stream)
        .map(each -> each.on(brand.website()))
        .toList();
  }

  /** The opening tags of the blocks that no message so far has shown. */
  List<String> blocksNeverShown() {
    return Stream.concat(subject.blocksNeverShown().stream(), body.blocksNeverShown().stream())
        .distinct()
        .toList();
  }

  private Map<String, Object> productVariables() {
    Map<String, Object> all = new HashMap<>();
    products.forEach(
        (code, found) ->
            all.put(
                code,
                found
                    .orElseThrow(
                        () ->
                            Refusal.invalid(
                                "There is no product '%s'. Use a code from find_products."
                                    .formatted(code)))
                    .on(brand.website())
                    .variables()));
    return all;
  }

  public Channel channel() {
    return channel;
  }

  /** Refuses a template that names anything but these variables. */
  void check(Map<String, Object> example) {
    subject.check(example);
    body.check(example);
    var unused = productVariables();
  }

  /** The message for one person, or a refusal that says why there can be none. */
  public Rendered compose(Addressee addressee, MessageLinks links) {
    Map<String, Object> variables =
        Variables.of(addressee, brand, productVariables(), links.unsubscribe());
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
    EmailLayout.Page laidOut = layout.around(html, links.unsubscribe());
    Document page = laidOut.document();
    page.outputSettings().prettyPrint(false);
    List<Element> anchors =
        laidOut.content().select("a[href~=(?i)^\\s*https?://]").stream()
            .filter(anchor -> !anchor.attr("href").equals(links.unsubscribe()))
            .toList();
    List<String> destinations = anchors.stream().map(a -> a.attr("href").strip()).toList();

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
    return new Rendered(title, laidOut.text(), page.outerHtml(), destinations, null);
  }

  static List<String> addressesIn(String text) {
    return WEB_ADDRESS.matcher(text).results().map(match -> match.group()).toList();
  }

  /** Text that cannot start another line, and so another header. */
  static String oneLine(String text) {
    return text.replaceAll("[\\s\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip();
  }

  private static NumberFormat moneyFormat(@Nullable String code, Locale language) {
    if (code == null) {
      NumberFormat plain = NumberFormat.getNumberInstance(language);
      plain.setMinimumFractionDigits(2);
      plain.setMaximumFractionDigits(2);
      return plain;
    }
    Currency currency = Currency.getInstance(code);
    NumberFormat format = NumberFormat.getCurrencyInstance(language);
    format.setCurrency(currency);
    format.setMinimumFractionDigits(currency.getDefaultFractionDigits());
    format.setMaximumFractionDigits(currency.getDefaultFractionDigits());
    return format;
  }
}
