package dev.pleat.marketing.shop;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.List;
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

  /** Other names in common use, by the country's code. */
  private static final Map<String, List<String>> OTHER_NAMES =
      Map.ofEntries(
          Map.entry("AE", List.of("UAE")),
          Map.entry("CZ", List.of("Czech Republic")),
          Map.entry("DE", List.of("Deutschland")),
          Map.entry("GB", List.of("UK", "Great Britain", "Britain")),
          Map.entry("HK", List.of("Hong Kong")),
          Map.entry("IE", List.of("EIRE", "Éire", "Republic of Ireland")),
          Map.entry("KR", List.of("Korea", "Republic of Korea")),
          Map.entry("NL", List.of("Holland", "The Netherlands")),
          Map.entry("RU", List.of("Russian Federation")),
          Map.entry("TR", List.of("Turkey", "Türkiye")),
          Map.entry("US", List.of("USA", "U.S.", "U.S.A.", "United States of America")),
          Map.entry("VN", List.of("Viet Nam")),
          Map.entry("ZA", List.of("RSA")));

  private Countries() {}

  /** This name or code, and every other that means the same country. */
  public static List<String> spellings(String country) {
    List<String> all = new ArrayList<>(List.of(country));
    code(name(country))
        .ifPresent(
            code -> {
              all.add(name(code));
              all.addAll(OTHER_NAMES.getOrDefault(code, List.of()));
            });
    return all;
  }

  /** The two-letter code of a country that {@link #name} has spelled. */
  public static Optional<String> code(String name) {
    return Optional.ofNullable(CODES_BY_NAME.get(name.toLowerCase(Locale.ROOT)))
        .or(
            () ->
                OTHER_NAMES.entrySet().stream()
                    .filter(other -> other.getValue().stream().anyMatch(name::equalsIgnoreCase))
                    .map(Map.Entry::getKey)
                    .findFirst());
  }

  /** The English name for a two-letter code. Anything else is kept as it is. */
  public static String name(String country) {
    String code = country.equalsIgnoreCase("UK") ? "GB" : country.toUpperCase(Locale.ROOT);
    return CODES.contains(code)
        ? new Locale.Builder().setRegion(code).build().getDisplayCountry(Locale.ENGLISH)
        : country;
  }
}
