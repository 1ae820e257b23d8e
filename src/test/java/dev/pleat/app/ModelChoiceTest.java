package dev.pleat.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.json.Json;
import dev.pleat.model.Usage;
import dev.pleat.provider.Endpoint;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelChoiceTest {
  private static final String SOUND = "PROVIDER=openai URL=http://127.0.0.1:8000/v1/ NAME=big";

  @Test
  void keysAndAddressesOfOtherProgramsChooseNothing() {
    assertThat(
            choice(
                Map.of(
                    "OPENAI_API_KEY", "sk-theirs",
                    "OPENAI_BASE_URL", "http://127.0.0.1:1/v1",
                    "ANTHROPIC_API_KEY", "sk-theirs")))
        .isEmpty();
  }

  @Test
  void oneModelDoesBothJobsAtNoKnownPrice() {
    ModelChoice choice = choice(SOUND).orElseThrow();

    Endpoint expected =
        new Endpoint(URI.create("http://127.0.0.1:8000/v1"), "big", null, Json.object());
    assertThat(choice.work().endpoint()).isEqualTo(expected);
    assertThat(choice.summary()).isEqualTo(choice.work());
    assertThat(choice.work().prices().cost(new Usage(1, 0, 0, 1))).isEmpty();
  }

  @Test
  void aSummaryModelSharesTheKeyAndHasItsOwnOptionsAndPrices() {
    ModelChoice choice =
        choice(
                SOUND
                    + " KEY=sk-1 OPTIONS={\"top_p\":1,\"seed\":2}"
                    + " PRICE_INPUT=3 PRICE_CACHED=0.30 PRICE_CACHE_WRITE=3.75 PRICE_OUTPUT=15"
                    + " SUMMARY_NAME=small SUMMARY_PRICE_INPUT=1 SUMMARY_PRICE_OUTPUT=5")
            .orElseThrow();
    Usage usage = new Usage(10_000, 6_000, 1_000, 200);

    assertThat(choice.work().endpoint().options()).hasSize(2);
    assertThat(choice.summary().endpoint())
        .isEqualTo(new Endpoint(choice.work().endpoint().url(), "small", "sk-1", Json.object()));
    assertThat(choice.work().prices().cost(usage).orElseThrow()).isEqualByComparingTo("0.01755");
    assertThat(choice.summary().prices().cost(usage).orElseThrow()).isEqualByComparingTo("0.011");
  }

  @Test
  void aNamedModelHasAllItsOwnSettingsAndInheritsNoSecret() {
    Map<String, ModelSettings> all =
        settings(
            Map.of(
                "PLEAT_MODEL_KEY", "sk-default",
                "PLEAT_MODELS_MY_FAST_PROVIDER", "openai-responses",
                "PLEAT_MODELS_MY_FAST_URL", "http://127.0.0.1:1/v1",
                "PLEAT_MODELS_MY_FAST_NAME", "big",
                "PLEAT_MODELS_MY_FAST_SUMMARY_NAME", "small"));

    assertThat(all).containsOnlyKeys("default", "my_fast");
    ModelChoice choice = ModelChoice.of(all.get("my_fast")).orElseThrow();
    assertThat(choice.provider()).isEqualTo(ModelChoice.Provider.OPENAI_RESPONSES);
    assertThat(choice.work().endpoint().key()).isNull();
    assertThat(choice.summary().endpoint().model()).isEqualTo("small");
  }

  @Test
  void aNamedModelsMistakeIsReportedUnderItsOwnVariable() {
    assertThatThrownBy(() -> settings(Map.of("PLEAT_MODELS_A_ULR", "x")))
        .hasMessageStartingWith("PLEAT_MODELS_A_ULR is not a setting");
    assertThatThrownBy(() -> ModelChoice.of(settings(Map.of("PLEAT_MODELS_A_KEY", "x")).get("a")))
        .hasMessageContaining("PLEAT_MODELS_A_PROVIDER is not set");
  }

  @Test
  void headersAreJsonOrPairs() {
    for (String text :
        new String[] {
          "{\"api-key\": \"k==\", \"X-Tags\": \"a,b\"}",
          "api-key: k==\nX-Tags: a,b",
          "api-key=k==,X-Tags=a,b"
        }) {
      assertThat(ModelHeaders.parse("H", text))
          .isEqualTo(Map.of("api-key", "k==", "X-Tags", "a,b"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PROVIDER=                            | PLEAT_MODEL_PROVIDER is not set
          PROVIDER=ollama                      | openai for any compatible server
          URL=                                 | PLEAT_MODEL_URL is not set
          URL=localhost:8000                   | PLEAT_MODEL_URL needs http://
          URL=http://[secret                   | PLEAT_MODEL_URL is not an address
          URL=http://me:secret@127.0.0.1/v1    | takes no password
          URL=http://127.0.0.1/v1?key=secret   | takes no password or query
          URL=http://127.0.0.1/v1/messages     | PLEAT_MODEL_URL goes too far
          HEADERS=secret                       | PLEAT_MODEL_HEADERS must be
          HEADERS={"a":"secret\\nb:c"}          | PLEAT_MODEL_HEADERS must be
          HEADERS=Host:secret                  | which Pleat sets itself
          NAME=                                | PLEAT_MODEL_NAME is not set
          KEY=secret…                          | PLEAT_MODEL_KEY holds
          OPTIONS=temperature:1                | PLEAT_MODEL_OPTIONS must be a JSON object
          OPTIONS={"stream":false}             | which Pleat sets itself
          PRICE_INPUT=-1                       | PLEAT_MODEL_PRICE_INPUT must be the price
          PRICE_INPUT=1                        | PLEAT_MODEL_PRICE_OUTPUT
          SUMMARY_PRICE_INPUT=1                | PLEAT_MODEL_SUMMARY_NAME is not set
          """)
  void aWrongSettingIsNamedAndNoSecretIsQuoted(String setting, String complaint) {
    assertThatThrownBy(() -> choice(SOUND + " " + setting))
        .isInstanceOf(StartupProblem.class)
        .hasMessageContaining(complaint)
        .hasMessageNotContaining("secret");
  }

  private static Optional<ModelChoice> choice(String settings) {
    return choice(
        Stream.of(settings.split(" "))
            .map(setting -> setting.split("=", 2))
            .collect(
                Collectors.toMap(
                    pair -> "PLEAT_MODEL_" + pair[0], pair -> pair[1], (first, last) -> last)));
  }

  private static Optional<ModelChoice> choice(Map<String, String> environment) {
    return ModelChoice.of(settings(environment).get("default"));
  }

  private static Map<String, ModelSettings> settings(Map<String, String> environment) {
    return ModelSettings.all(
        new SmallRyeConfigBuilder().withSources(new EnvConfigSource(environment, 300)).build());
  }
}
