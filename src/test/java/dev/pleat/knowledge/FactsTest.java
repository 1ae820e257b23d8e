package dev.pleat.knowledge;

import static dev.pleat.testing.Stores.done;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.knuddels.jtokkit.Encodings;
import com.knuddels.jtokkit.api.Encoding;
import com.knuddels.jtokkit.api.EncodingType;
import dev.pleat.json.Json;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class FactsTest {
  private static final Instant NOW = Instant.parse("2026-03-01T10:00:00Z");
  private static final Encoding TOKENS =
      Encodings.newLazyEncodingRegistry().getEncoding(EncodingType.CL100K_BASE);

  @AutoClose private final Database database;
  private final Facts facts;
  private final Tool remember;

  FactsTest(Dialect dialect) {
    Clock clock = Clock.fixed(NOW, ZoneOffset.UTC);
    database = Databases.fresh(dialect);
    facts = new Facts(database, clock, TOKENS::countTokensOrdinary);
    remember = new KnowledgeTools(facts, new Documents(database, clock)).toolbox().tools().get(0);
  }

  @Test
  void whatAnAgentRemembersHasItsSourceAndDateAndBriefsOnlyThatUser() {
    remember(Map.of("key", "tone", "value", "Plain.\n\n# No jokes", "type", "preference"));
    remember(Map.of("key", "city", "value", "Leeds"));

    assertThat(facts.get("ann", "city"))
        .isEqualTo(new Fact("city", Fact.Type.OTHER, "Leeds", "thread:t1", NOW));
    assertThat(done(facts.text("ann")))
        .isEqualTo("- city: Leeds\n- tone (preference): Plain. # No jokes");
    assertThat(done(facts.text("bob"))).isEmpty();
    assertThatThrownBy(() -> facts.delete("bob", "city")).isInstanceOf(Refusal.class);
  }

  @Test
  void aKeyUsedAgainReplacesItsFactAndAnEmptyValueForgetsIt() {
    remember(Map.of("key", "tone", "value", "Plain", "type", "preference"));
    remember(Map.of("key", "tone", "value", "Warm"));
    assertThat(done(facts.text("ann"))).isEqualTo("- tone (preference): Warm");

    remember(Map.of("key", "tone", "value", ""));
    assertThat(facts.of("ann")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void theBlockNeverOutgrowsItsCapAndARefusalLosesNothing(long seed) {
    Random random = new Random(seed);
    List<String> words = List.of("send ", "on Tuesdays ", "日本語", "🧵", "4815162342 ");
    int refused = 0;
    for (int i = 0; i < 40; i++) {
      List<Fact> before = facts.of("ann");
      String key = "key" + random.nextInt(20);
      String value = words.get(random.nextInt(words.size())).repeat(1 + random.nextInt(20));
      try {
        facts.put("ann", key, null, value, "test");
      } catch (Refusal full) {
        refused++;
        assertThat(facts.of("ann")).isEqualTo(before);
        assertThat(before)
            .filteredOn(fact -> !fact.key().equals(key))
            .allMatch(fact -> full.getMessage().contains(fact.key() + " ("));
      }
      assertThat(TOKENS.countTokensOrdinary(done(facts.text("ann"))))
          .isLessThanOrEqualTo(Facts.MOST_TOKENS);
    }
    assertThat(refused).isBetween(1, 39);
  }

  @Test
  void badFactsAreRefusedWithTheRule() {
    assertThatThrownBy(() -> facts.put("ann", "a\nb", null, "x", "")).hasMessageContaining("key");
    assertThatThrownBy(() -> facts.put("ann", "a", null, " ", "")).hasMessageContaining("value");
    assertThatThrownBy(() -> facts.put("ann", "a", null, "x".repeat(501), ""))
        .hasMessageContaining("500 characters");
    assertThatThrownBy(() -> facts.put("ann", "a", null, "🧵".repeat(200), ""))
        .hasMessageContaining("alone");
    assertThat(facts.of("ann")).isEmpty();
  }

  private void remember(Map<String, String> arguments) {
    done(remember.run(new Invocation(Json.tree(arguments), "t1", "ann", "k", List.of(), null)));
  }
}
