package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.toSet;

import dev.pleat.marketing.imports.ImportOptions.DecimalMark;
import dev.pleat.marketing.shop.Money;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads numbers as people write them, into millionths. One instance reads one file. */
final class Numbers {
  private static final BigDecimal LARGEST = BigDecimal.TEN.pow(11);
  private static final Pattern CURRENCY =
      Pattern.compile("^(?:[A-Z]{0,2}\\p{Sc}|[A-Z]{3})|(?:\\p{Sc}|[A-Z]{3})$");
  private static final Pattern SPACING = Pattern.compile("[\\s'’]");
  private static final Pattern AMBIGUOUS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern WITH_POINT = written(",", "\\.");
  private static final Pattern WITH_COMMA = written("\\.", ",");
  private static final Pattern PLAIN = Pattern.compile("-?\\d{1,15}(\\.\\d{1,15})?");

  /** Narrower than what a column of amounts may hold, so that codes such as ABC123 stay text. */
  private static final Pattern AMOUNT =
      Pattern.compile(
          "'?(?:[-−]|\\((?=\\p{Sc}))?(?:[A-Z]{0,2}\\p{Sc} ?|(?<before>[A-Z]{3}) ?)?[-−]?(?:[1-9]\\d{0,2}(?:['’ ]\\d{3})+|\\d+)(?:[.,]\\d+)*(?:[eE][+-]\\d\\d)?(?: ?\\p{Sc}| ?(?<after>[A-Z]{3}))?\\)?");

  private static final Set<String> CURRENCY_CODES =
      Currency.getAvailableCurrencies().stream().map(Currency::getCurrencyCode).collect(toSet());

  private final Function<String, DecimalMark> settle;
  private @Nullable DecimalMark mark;
  private @Nullable String currency;

  /** {@code settle} is asked, at most once, when a value could be read in two ways. */
  Numbers(Function<String, DecimalMark> settle) {
    this.settle = settle;
  }

  private static Pattern written(String group, String mark) {
    return Pattern.compile(
        "(?=.*\\d)(?:\\d*|[1-9]\\d{0,2}(?:%1$s\\d{2}){0,4}(?:%1$s\\d{3})+)(?:%2$s\\d*)?(?:[eE][+-]?\\d{1,2})?"
            .formatted(group, mark));
  }

  /** The decimal mark that a value proves its file to use, if it does. */
  static Optional<DecimalMark> markShownBy(String text) {
    String digits = text.replaceAll("[^0-9.,]", "");
    boolean point = digits.length() < 40 && WITH_POINT.matcher(digits).matches();
    boolean comma = digits.length() < 40 && WITH_COMMA.matcher(digits).matches();
    if (point == comma) {
      return Optional.empty();
    }
    return Optional.of(point ? DecimalMark.POINT : DecimalMark.COMMA);
  }

  /** Whether text in a column of unknown meaning is an amount, such as $1,275.75. */
  static boolean looksLikeAmount(String text) {
    Matcher amount = AMOUNT.matcher(Texts.plain(text));
    return text.length() <= 40
        && amount.matches()
        && Stream.of(amount.group("before"), amount.group("after"))
            .allMatch(code -> code == null || CURRENCY_CODES.contains(code));
  }

  /** The number that an attribute holds, or null if it is text. */
  static @Nullable Double inAttribute(String text, Function<String, DecimalMark> settle) {
    if (PLAIN.matcher(text).matches() && !AMBIGUOUS.matcher(text.replace("-", "")).matches()) {
      return Double.valueOf(text);
    }
    try {
      OptionalLong micros =
          looksLikeAmount(text) ? new Numbers(settle).micros(text) : OptionalLong.empty();
      return micros.isPresent() ? Money.exact(micros.getAsLong()).doubleValue() : null;
    } catch (BadRow twoCurrencies) {
      return null;
    }
  }

  /** The number in millionths, or empty if the text is not one. */
  OptionalLong micros(String text) {
    OptionalLong plain = plain(text);
    return plain.isPresent() || text.length() > 40 ? plain : decorated(text);
  }

  /** The usual case, such as -12.5, without allocation. Three decimals could be thousands. */
  private static OptionalLong plain(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = text.indexOf('.');
    int decimals = point < 0 ? 0 : text.length() - point - 1;
    int digits = text.length() - start - (point < 0 ? 0 : 1);
    if (decimals > 2 || digits == 0 || digits > 11) {
      return OptionalLong.empty();
    }
    long value = 0;
    for (int i = start; i < text.length(); i++) {
      char digit = text.charAt(i);
      if (digit >= '0' && digit <= '9') {
        value = value * 10 + (digit - '0');
      } else if (i != point) {
        return OptionalLong.empty();
      }
    }
    long scale = decimals == 0 ? 1_000_000 : decimals == 1 ? 100_000 : 10_000;
    return OptionalLong.of((start == 1 ? -value : value) * scale);
  }

  private OptionalLong decorated(String original) {
    String text = Texts.plain(original).replace('−', '-');
    text = withoutCurrency(SPACING.matcher(text).replaceAll(""));
    boolean negative = text.matches("-.*|.*-|\\(.*\\)");
    text = withoutCurrency(text.replaceFirst("^[-+](.*)|(.*)-$|^\\((.*)\\)$", "$1$2$3"));
    Optional<DecimalMark> used = markOf(text, original);
    if (used.isEmpty()) {
      return OptionalLong.empty();
    }
    BigDecimal number =
        new BigDecimal(
            used.get() == DecimalMark.POINT
                ? text.replace(",", "")
                : text.replace(".", "").replace(',', '.'));
    if (number.compareTo(LARGEST) >= 0) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(Money.micros(negative ? number.negate() : number));
  }

  private Optional<DecimalMark> markOf(String digits, String original) {
    if (AMBIGUOUS.matcher(digits).matches()) {
      if (mark == null) {
        mark = settle.apply(original);
      }
      return Optional.of(mark);
    }
    if (!digits.matches("[.,]?\\d.*")) {
      return Optional.empty();
    }
    if (WITH_POINT.matcher(digits).matches()) {
      return Optional.of(DecimalMark.POINT);
    }
    return WITH_COMMA.matcher(digits).matches() ? Optional.of(DecimalMark.COMMA) : Optional.empty();
  }

  private String withoutCurrency(String text) {
    Matcher sign = CURRENCY.matcher(text);
    if (!sign.find() || text.chars().noneMatch(Character::isDigit)) {
      return text;
    }
    if (currency != null && !currency.equals(sign.group())) {
      throw new BadRow(
          "The amount is in %s, and earlier ones are in %s. Convert them to one currency."
              .formatted(sign.group(), currency));
    }
    currency = sign.group();
    return sign.replaceFirst("");
  }
}
