package dev.pleat.app;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;

/**
 * One model's settings, as plain text, so that {@link ModelChoice} can say what is wrong with one.
 *
 * @param prefix {@code PLEAT_MODEL_} for the default model, or {@code PLEAT_MODELS_<NAME>_}
 * @param values by the rest of the variable's name, such as {@code URL}
 */
record ModelSettings(String prefix, Map<String, String> values) {
  static final String DEFAULT = "default";

  private static final String PER_MODEL = "NAME|OPTIONS|PRICE_(?:INPUT|CACHED|CACHE_WRITE|OUTPUT)";
  private static final Pattern VARIABLE =
      Pattern.compile(
          "(PLEAT_MODEL_|PLEAT_MODELS_(\\w+?)_)(PROVIDER|URL|KEY|HEADERS|WINDOW|MEDIA|(?:SUMMARY_)?(?:"
              + PER_MODEL
              + "))");

  /**
   * The settings of each model, by its name in lower case. The default is always among them.
   *
   * @throws StartupProblem if a {@code PLEAT_MODELS_} variable is not a setting
   */
  static Map<String, ModelSettings> all(Config config) {
    Map<String, ModelSettings> models = new TreeMap<>();
    models.put(DEFAULT, new ModelSettings("PLEAT_MODEL_", new TreeMap<>()));
    for (String property : config.getPropertyNames()) {
      String variable = property.toUpperCase(Locale.ROOT).replaceAll("\\W", "_");
      Matcher parts = VARIABLE.matcher(variable);
      if (parts.matches() && !DEFAULT.equalsIgnoreCase(parts.group(2))) {
        String name = parts.group(2) == null ? DEFAULT : parts.group(2).toLowerCase(Locale.ROOT);
        // By its dotted name, a property overrides the environment.
        config
            .getOptionalValue(property, String.class)
            .filter(value -> !value.isBlank())
            .ifPresent(
                value ->
                    models
                        .computeIfAbsent(
                            name, n -> new ModelSettings(parts.group(1), new TreeMap<>()))
                        .values
                        .merge(
                            parts.group(3),
                            value.strip(),
                            (old, next) -> property.equals(variable) ? old : next));
      } else if (variable.startsWith("PLEAT_MODELS_")) {
        throw new StartupProblem(
            variable
                + " is not a setting. A named model has PLEAT_MODELS_<NAME>_PROVIDER, _URL, _NAME"
                + " and the rest; the default model has PLEAT_MODEL_PROVIDER and the rest.");
      }
    }
    return models;
  }

  Optional<String> get(String setting) {
    return Optional.ofNullable(values.get(setting));
  }

  boolean hasAny(List<String> settings) {
    return settings.stream().anyMatch(values::containsKey);
  }

  /** The values can be secret. */
  @Override
  public String toString() {
    return prefix + values.keySet();
  }
}
