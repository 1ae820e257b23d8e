package dev.pleat.connector.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private final Secrets secrets = new Secrets();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aSecretIsHiddenHoweverAServerEscapesIt(int seed) throws IOException {
    Random random = new Random(seed);
    int[] alphabet = "abcXYZ019/+=&\"\\$%.*( é😀".codePoints().toArray();
    for (int i = 0; i < 100; i++) {
      int[] points = random.ints(12, 0, alphabet.length).map(at -> alphabet[at]).toArray();
      String secret = "k" + new String(points, 0, points.length) + "k";
      Secrets known = new Secrets();
      known.add("KEY", secret);
      String ascii =
          Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(secret);

      assertThat(List.of(secret, URLEncoder.encode(secret, UTF_8), ToolUrl.encode(secret)))
          .map(known::hide)
          .containsOnly("[hidden KEY]");
      assertThat(List.of(Json.write(secret), ascii, ascii.replace("/", "\\/")))
          .map(known::hide)
          .containsOnly("\"[hidden KEY]\"");
      assertThat(known.hide(Json.write(ascii))).isEqualTo("\"\\\"[hidden KEY]\\\"\"");
    }
  }

  @Test
  void theSecretPartOfALongerValueIsHiddenOnItsOwn() {
    secrets.add("AUTH", "Bearer tok_0123456789");
    secrets.add("HOOK", "https://hooks.example.com/services/T0123456789AB");
    secrets.add("DB", "postgres://app:hunter2@db/shop");

    assertThat(
            secrets.hide("Bearer of tok_0123456789, T0123456789AB, hunter2 at hooks.example.com"))
        .isEqualTo("Bearer of [hidden AUTH], [hidden HOOK], [hidden DB] at hooks.example.com");
  }

  @Test
  void aSecretThatHoldsAnotherIsHiddenWhole() {
    secrets.add("SHORT", "abcdef");
    secrets.add("LONG", "abcdef-123");

    assertThat(secrets.hide("abcdef-123 abcdef")).isEqualTo("[hidden LONG] [hidden SHORT]");
  }

  @Test
  void aKeyOfManyLinesIsHiddenLineByLine() {
    byte[] bytes = new byte[2_400];
    new Random(1).nextBytes(bytes);
    String key = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes);
    secrets.add("KEY", key);

    assertThat(secrets.hide(Json.write(key))).isEqualTo("\"[hidden KEY]\"");
    assertThat(key.lines().map(secrets::hide)).containsOnly("[hidden KEY]");
  }

  @Test
  void portsAndBareAddressesAreLeftAlone() {
    secrets.add("PORT", "9000");
    secrets.add("API", "http://127.0.0.1:9000/v1");
    String text = "{\"total\": 9000, \"next\": \"http://127.0.0.1:9000/v1/orders\"}";

    assertThat(secrets.hide(text)).isEqualTo(text);
  }
}
