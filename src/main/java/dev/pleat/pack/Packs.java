package dev.pleat.pack;

import dev.pleat.route.Access;
import io.quarkus.runtime.configuration.ConfigurationException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;

/** The packs in this build, divided by whether the operator has switched them on. */
public record Packs(List<Pack> on, List<Pack> off) {
  public static final String SETTING = "pleat.packs";
  public static final String DEFAULT = "marketing";

  /**
   * Reads the setting.
   *
   * @param setting names with commas between, or {@code none}
   * @throws ConfigurationException if it names a pack that this build lacks
   */
  public static Packs chosenBy(String setting) {
    List<Pack> all =
        ServiceLoader.load(Pack.class, Pack.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    List<String> known = all.stream().map(Pack::name).toList();
    String given = setting.isBlank() ? DEFAULT : setting.strip().toLowerCase(Locale.ROOT);
    List<String> names = given.equals("none") ? List.of() : List.of(given.split("\\s*,\\s*", -1));
    if (!known.containsAll(names)) {
      throw new ConfigurationException(
          "PLEAT_PACKS is \"%s\". Use none, or any of these with commas between: %s."
              .formatted(setting, String.join(", ", known)));
    }
    List<Pack> on = all.stream().filter(pack -> names.contains(pack.name())).toList();
    return new Packs(on, all.stream().filter(pack -> !on.contains(pack)).toList());
  }

  /** All that the packs that are on bring of one kind. */
  public <T> List<T> collect(Function<Pack, Collection<T>> part) {
    return on.stream().map(part).flatMap(Collection::stream).toList();
  }

  /** The pack that owns a path and is off. REST routes ignore matrix parameters, so this does. */
  public Optional<Pack> offAt(String path) {
    String plain = path.replaceAll(";[^/]*", "").replaceAll("//+", "/");
    return off.stream().filter(pack -> Access.to(plain, pack.routes()).isPresent()).findFirst();
  }

  /** Tells the user why a route or a command is missing. */
  public static String explainOff(String what, Pack pack) {
    return "%s belongs to the %s pack, which is off. Set PLEAT_PACKS=%s to use it."
        .formatted(what, pack.name(), pack.name());
  }
}
