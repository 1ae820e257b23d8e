package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.brand.Brand;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the links and discount codes that a model may have made up. */
final class Provenance {
  private static final int MOST_SHOWN = 10;

  /** Capitals with a digit, such as SAVE20 or 20OFF, or capitals that are called a code. */
  private static final Pattern CODE =
      Pattern.compile(
          "\\b(?=[A-Z0-9-]{4,24}\\b)(?=[0-9-]*[A-Z]{2})(?=[A-Z-]*\\d)[A-Z0-9][A-Z0-9-]*[A-Z0-9]\\b"
              + "|(?<=(?i:code|coupon|voucher)[:=\\s\"']{1,8})[A-Z][A-Z0-9-]{2,23}\\b");

  private final List<String> knownLinks = new ArrayList<>();
  private final Set<String> knownWords = new HashSet<>();
  private final Set<String> unvouched = new LinkedHashSet<>();

  Provenance(Brand brand, List<String> userWords) {
    List<String> sources = new ArrayList<>(userWords);
    sources.add(brand.website());
    sources.add(brand.name());
    sources.add(brand.guidelines());
    sources.addAll(brand.links());
    sources.addAll(brand.discountCodes());
    for (String source : sources) {
      Composer.addressesIn(source).forEach(link -> knownLinks.add(bare(link)));
      knownWords.addAll(List.of(source.toUpperCase(Locale.ROOT).split("[^A-Z0-9-]+")));
    }
  }

  /** Reads what the author wrote. A customer's or a product's name is never taken for a code. */
  void readSource(Template template) {
    String source = requireNonNullElse(template.subject(), "") + "\n" + template.body();
    String words =
        Composer.WEB_ADDRESS
            .matcher(source)
            .replaceAll(" ")
            .replaceAll("<[^<>]*>|products(\\[[^\\]]*]|\\.[\\w-]+)", " ");
    CODE.matcher(words)
        .results()
        .map(match -> match.group())
        .filter(code -> !knownWords.contains(code))
        .forEach(this::flag);
    Composer.addressesIn(source.replaceAll("xmlns(:\\w+)?=\"[^\"]*\"|<!DOCTYPE[^>]*>", "")).stream()
        .filter(link -> !link.contains("{"))
        .forEach(link -> readLink(link.replace("&amp;", "&")));
  }

  /** Reads the links of one message. Those that are among its values came from the shop's data. */
  void readLinks(Rendered message, Object values) {
    Set<String> given = new HashSet<>();
    addTexts(values, given);
    message.links().stream()
        .filter(
            link ->
                !given.contains(link) && !given.contains(link.replaceFirst("[?&]utm_.*|#.*", "")))
        .forEach(this::readLink);
  }

  private static void addTexts(@Nullable Object value, Set<String> texts) {
    if (value instanceof Map<?, ?> map) {
      addTexts(map.values(), texts);
    } else if (value instanceof Collection<?> list) {
      list.forEach(each -> addTexts(each, texts));
    } else if (value instanceof String text) {
      texts.add(text);
    }
  }

  private void readLink(String link) {
    String bare = bare(link);
    if (knownLinks.stream().noneMatch(known -> isUnder(bare, known))) {
      flag(link);
    }
  }

  List<String> unvouched() {
    return List.copyOf(unvouched);
  }

  private void flag(String item) {
    if (unvouched.size() < MOST_SHOWN) {
      unvouched.add(item);
    }
  }

  private static boolean isUnder(String link, String known) {
    return link.startsWith(known)
        && (link.length() == known.length() || "/?#&".indexOf(link.charAt(known.length())) >= 0);
  }

  private static String bare(String link) {
    return link.toLowerCase(Locale.ROOT).replaceAll("^(https?://)?(www\\.)?|/$", "");
  }
}
