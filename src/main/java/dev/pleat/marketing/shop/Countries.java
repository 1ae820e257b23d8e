package dev.pleat.marketing.shop;

import static java.util.stream.Collectors.toMap;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One spelling for a country, as some exports give codes and others names. */
public final class Countries {
  private static final Set<String> CODES = Set.of(Locale.getISOCountries());

  private static final Map<String, String> CODES_BY_NAME =
      CODES.stream()
          .collect(
              toMap(
                  code -> name(code).toLowerCase(Locale.ROOT), code -> code, (one, other) -> one));

  private Countries() {}

  /** The two-letter code of a country that {@link #name} has spelled. */
  public static Optional<String> code(String name) {
    return Optional.ofNullable(CODES_BY_NAME.get(name.toLowerCase(Locale.ROOT)));
  }

  /** The English name for a two-letter code. Anything else is kept as it is. */
  public static String name(String country) {
    String code = country.equalsIgnoreCase("UK") ? "GB" : country.toUpperCase(Locale.ROOT);
    return CODES.contains(code)
        ? new Locale.Builder().setRegion(code).build().getDisplayCountry(Locale.ENGLISH)
        : country;
  }
}
