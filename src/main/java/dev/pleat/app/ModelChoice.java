package dev.pleat.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Prices;
import dev.pleat.provider.Endpoint;
import dev.pleat.provider.Quirk;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One model's settings, checked. No complaint quotes an address or a key, as either can be secret.
 *
 * @param quirks those that the settings declare
 */
record ModelChoice(Provider provider, Offer work, Offer summary, Set<Quirk> quirks) {
  enum Provider {
    OPENAI("https://api.openai.com/v1 or http://127.0.0.1:11434/v1"),
    OPENAI_RESPONSES("https://api.openai.com/v1"),
    ANTHROPIC("https://api.anthropic.com/v1");

    private final String exampleUrl;

    Provider(String exampleUrl) {
      this.exampleUrl = exampleUrl;
    }
  }

  record Offer(Endpoint endpoint, Prices prices) {}

  /**
   * The language models that the settings name, or nothing for the playbook.
   *
   * @throws StartupProblem naming a setting that is wrong or missing
   */
  static Optional<ModelChoice> of(ModelSettings settings) {
    String variable = settings.prefix() + "PROVIDER";
    boolean named = settings.prefix().startsWith("PLEAT_MODELS_");
    if (settings.get("PROVIDER").isEmpty() && (named || settings.hasAny(List.of("URL", "NAME")))) {
      throw new StartupProblem(
          "A model is named, but "
              + variable
              + " is not set. Use openai, openai-responses or anthropic.");
    }
    String name = settings.get("PROVIDER").orElse("playbook");
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "playbook" -> Optional.empty();
      case "openai" -> Optional.of(of(Provider.OPENAI, settings));
      case "openai-responses" -> Optional.of(of(Provider.OPENAI_RESPONSES, settings));
      case "anthropic" -> Optional.of(of(Provider.ANTHROPIC, settings));
      default ->
          throw new StartupProblem(
              "%s is \"%s\". Use playbook, anthropic, openai-responses, or openai for any compatible server."
                  .formatted(variable, name));
    };
  }

  private static ModelChoice of(Provider provider, ModelSettings settings) {
    URI url = url(provider, settings);
    Offer work = offer("", settings, url);
    boolean cheaper =
        settings.values().keySet().stream().anyMatch(key -> key.startsWith("SUMMARY_"));
    return new ModelChoice(
        provider, work, cheaper ? offer("SUMMARY_", settings, url) : work, media(settings));
  }

  private static Set<Quirk> media(ModelSettings settings) {
    return switch (settings.get("MEDIA").orElse("all").toLowerCase(Locale.ROOT)) {
      case "all" -> Set.of();
      case "images" -> Set.of(Quirk.NO_PDFS);
      case "none" -> Set.of(Quirk.NO_IMAGES, Quirk.NO_PDFS);
      default ->
          throw new StartupProblem(
              settings.prefix() + "MEDIA must be all (images and PDFs), images or none.");
    };
  }

  private static URI url(Provider provider, ModelSettings settings) {
    String variable = settings.prefix() + "URL";
    String advice = " It is the base of the API, such as " + provider.exampleUrl + ".";
    String text =
        settings
            .get("URL")
            .orElseThrow(() -> new StartupProblem(variable + " is not set." + advice));
    URI url;
    try {
      url = new URI(text.replaceFirst("/+$", ""));
    } catch (URISyntaxException e) {
      throw new StartupProblem(variable + " is not an address." + advice);
    }
    if (url.getHost() == null
        || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
      throw new StartupProblem(variable + " needs http:// or https:// and a host." + advice);
    }
    if (url.getUserInfo() != null || url.getQuery() != null || url.getFragment() != null) {
      throw new StartupProblem(
          variable + " takes no password or query. A key goes in " + settings.prefix() + "KEY.");
    }
    if (url.getPath().matches(".*/(chat/completions|responses|messages)")) {
      throw new StartupProblem(variable + " goes too far." + advice);
    }
    return url;
  }

  private static @Nullable String key(ModelSettings settings) {
    String key = settings.get("KEY").orElse(null);
    if (key != null && !key.matches("\\p{Graph}+")) {
      throw new StartupProblem(
          settings.prefix() + "KEY holds a space or another character that no key has.");
    }
    return key;
  }

  /** The role is empty for the working model, and {@code SUMMARY_} for the one that summarises. */
  private static Offer offer(String role, ModelSettings settings, URI url) {
    String prefix = settings.prefix() + role;
    String name =
        settings
            .get(role + "NAME")
            .orElseThrow(
                () ->
                    new StartupProblem(
                        prefix + "NAME is not set. Use the provider's name for the model."));
    ObjectNode options = options(prefix + "OPTIONS", settings.get(role + "OPTIONS"));
    Map<String, String> headers =
        settings
            .get("HEADERS")
            .map(text -> ModelHeaders.parse(settings.prefix() + "HEADERS", text))
            .orElse(Map.of());
    return new Offer(
        new Endpoint(url, name, key(settings), options, headers),
        prices(role + "PRICE_", settings));
  }

  private static ObjectNode options(String name, Optional<String> setting) {
    if (!(Json.parse(setting.orElse("{}")).orElse(null) instanceof ObjectNode options)) {
      throw new StartupProblem(name + " must be a JSON object, such as {\"temperature\": 0.2}.");
    }
    for (String field : Endpoint.RESERVED) {
      if (options.has(field)) {
        throw new StartupProblem(name + " holds \"" + field + "\", which Pleat sets itself.");
      }
    }
    return options;
  }

  private static Prices prices(String start, ModelSettings settings) {
    Prices prices =
        new Prices(
            amount(start + "INPUT", settings),
            amount(start + "CACHED", settings),
            amount(start + "CACHE_WRITE", settings),
            amount(start + "OUTPUT", settings));
    String prefix = settings.prefix() + start;
    if (!prices.equals(Prices.UNKNOWN) && (prices.input() == null || prices.output() == null)) {
      throw new StartupProblem("A cost needs both " + prefix + "INPUT and " + prefix + "OUTPUT.");
    }
    return prices;
  }

  private static @Nullable BigDecimal amount(String name, ModelSettings settings) {
    Optional<String> setting = settings.get(name);
    if (setting.isPresent() && !setting.get().matches("\\d*\\.?\\d+")) {
      throw new StartupProblem(
          settings.prefix() + name + " must be the price of a million tokens, such as 2.50.");
    }
    return setting.map(BigDecimal::new).orElse(null);
  }
}
