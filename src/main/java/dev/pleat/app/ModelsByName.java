package dev.pleat.app;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Every model in the settings. One of them is always called {@code default}. */
record ModelsByName(Map<String, Models> all) {

  /** A variable's name has no lower case and no hyphens, so neither matters here. */
  Optional<Models> find(String name) {
    return Optional.ofNullable(all.get(name.toLowerCase(Locale.ROOT).replace('-', '_')));
  }
}
