package dev.pleat.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.Prices;
import dev.pleat.provider.Endpoint;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The models' settings, checked. No complaint quotes an address or a key, as either can be secret.
 */
record ModelChoice(Provider provider, Offer work, Offer summary) {
  private static final String WORK = "PLEAT_MODEL_";
  private static final String SUMMARY = "PLEAT_MODEL_SUMMARY_";

  enum Provider {
    OPENAI("https://api.openai.com/v1 or http://127.0.0.1:11434/v1"),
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
    if (settings.provider().isEmpty()
        && (settings.url().isPresent() || settings.work().name().isPresent())) {
      throw new StartupProblem(
          "A model is named, but PLEAT_MODEL_PROVIDER is not set. Use openai or anthropic.");
    }
    String name = settings.provider().orElse("playbook");
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "playbook" -> Optional.empty();
      case "openai" -> Optional.of(of(Provider.OPENAI, settings));
      case "anthropic" -> Optional.of(of(Provider.ANTHROPIC, settings));
      default ->
          throw new StartupProblem(
              "PLEAT_MODEL_PROVIDER is \""
                  + name
                  + "\". Use playbook, anthropic, or openai for any compatible server.");
    };
  }

  private static ModelChoice of(Provider provider, ModelSettings settings) {
    URI url = url(provider, settings.url());
    String key = key(settings.key());
    Offer work = offer(WORK, settings.work(), url, key);
    ModelSettings.One cheaper = settings.summary();
    boolean asked =
        Stream.of(
                cheaper.name(),
                cheaper.options(),
                cheaper.price().input(),
                cheaper.price().output())
            .anyMatch(Optional::isPresent);
    return new ModelChoice(provider, work, asked ? offer(SUMMARY, cheaper, url, key) : work);
  }

  private static URI url(Provider provider, Optional<String> setting) {
    String advice = " It is the base of the API, such as " + provider.exampleUrl + ".";
    String text =
        setting.orElseThrow(() -> new StartupProblem("PLEAT_MODEL_URL is not set." + advice));
    URI url;
    try {
      url = new URI(text.strip().replaceFirst("/+$", ""));
    } catch (URISyntaxException e) {
      throw new StartupProblem("PLEAT_MODEL_URL is not an address." + advice);
    }
    if (url.getHost() == null
        || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
      throw new StartupProblem("PLEAT_MODEL_URL needs http:// or https:// and a host." + advice);
    }
    if (url.getUserInfo() != null || url.getQuery() != null || url.getFragment() != null) {
      throw new StartupProblem(
          "PLEAT_MODEL_URL takes no password or query. A key goes in PLEAT_MODEL_KEY.");
    }
    if (url.getPath().endsWith("/chat/completions") || url.getPath().endsWith("/messages")) {
      throw new StartupProblem("PLEAT_MODEL_URL goes too far." + advice);
    }
    return url;
  }

  private static @Nullable String key(Optional<String> setting) {
    String key = setting.map(String::strip).filter(text -> !text.isEmpty()).orElse(null);
    if (key != null && !key.matches("\\p{Graph}+")) {
      throw new StartupProblem(
          "PLEAT_MODEL_KEY holds a space or another character that no key has.");
    }
    return key;
  }

  private static Offer offer(String prefix, ModelSettings.One one, URI url, @Nullable String key) {
    String name =
        one.name()
            .map(String::strip)
            .filter(text -> !text.isEmpty())
            .orElseThrow(
                () ->
                    new StartupProblem(
                        prefix + "NAME is not set. Use the provider's name for the model."));
    Endpoint endpoint = new Endpoint(url, name, key, options(prefix + "OPTIONS", one.options()));
    return new Offer(endpoint, prices(prefix + "PRICE_", one.price()));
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

  private static Prices prices(String prefix, ModelSettings.PerMillion price) {
    Prices prices =
        new Prices(
            amount(prefix + "INPUT", price.input()),
            amount(prefix + "CACHED", price.cached()),
            amount(prefix + "CACHE_WRITE", price.cacheWrite()),
            amount(prefix + "OUTPUT", price.output()));
    if (!prices.equals(Prices.UNKNOWN) && (prices.input() == null || prices.output() == null)) {
      throw new StartupProblem("A cost needs both " + prefix + "INPUT and " + prefix + "OUTPUT.");
    }
    return prices;
  }

  private static @Nullable BigDecimal amount(String name, Optional<String> setting) {
    if (setting.isPresent() && !setting.get().matches("\\d*\\.?\\d+")) {
      throw new StartupProblem(name + " must be the price of a million tokens, such as 2.50.");
    }
    return setting.map(BigDecimal::new).orElse(null);
  }
}
