package dev.pleat.knowledge;

import static dev.pleat.testing.Stores.done;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.sql.Database;
import dev.pleat.sql.Dialect;
import dev.pleat.testing.Databases;
import dev.pleat.thread.Page;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(Dialect.class)
class DocumentsTest {
  private static final String FILLER = "Our shop packs each order with care.\n\n";

  @AutoClose private final Database database;
  private final Documents documents;

  DocumentsTest(Dialect dialect) {
    database = Databases.fresh(dialect);
    documents = new Documents(database, Clock.systemUTC());
  }

  @Test
  void anAgentsDocumentsAreFoundByAllItsUsersBesideTheirOwnAndByNoOtherAgents() {
    documents.put(Documents.sharedBy("shop"), "policy", "Returns", "Return it in thirty days.");
    put("policy", "My returns", "I return what is bent.");

    assertThat(documents.searchWith("shop", "ann", "return", 5).items())
        .map(Document.Hit::id)
        .containsExactlyInAnyOrder("policy", "shared/policy");
    assertThat(documents.searchWith("shop", "bob", "return", 5).items())
        .map(Document.Hit::id)
        .containsExactly("shared/policy");
    assertThat(documents.getWith("shop", "bob", "shared/policy", 1).text()).contains("thirty");
    assertThat(documents.searchWith("desk", "bob", "return", 5).items()).isEmpty();
    assertThatThrownBy(() -> documents.getWith("desk", "bob", "shared/policy", 1))
        .hasMessageContaining("no document");
  }

  @Test
  void aRareWordOutranksACommonOneAndATitleOutranksAMention() {
    IntStream.range(0, 6).forEach(i -> put("filler" + i, "Orders", FILLER.repeat(5)));
    put("mention", "Notes", "We once spoke of a refund here.");
    put("policy", "Refunds", "Money is returned within thirty days.");

    assertThat(found("how do I get my order refunded?")).startsWith("policy", "mention").hasSize(8);
    assertThat(found("what is the zeppelin")).isEmpty();
    assertThat(documents.search("ann", "order", 4, 5).items()).hasSize(2);
    assertThat(documents.search("ann", "order", 9, 5)).isEqualTo(new Page<>(List.of(), 6));
  }

  @Test
  void caseAccentsAndScriptsWithoutSpacesAreSearchable() {
    put("fr", "Menu", "Le CAFÉ est fermé.");
    put("ru", "Note", "Возврат денег");
    put("ja", "Note", "返品は三十日以内に受け付けます。");
    put("hi", "Note", "वापसी नीति");
    put("sku", "Note", "Item SKU-4471/B, by ann@example.com");

    Map.of("cafe", "fr", "ВОЗВРАТ", "ru", "返品", "ja", "品", "ja", "नीति", "hi", "sku 4471", "sku")
        .forEach((query, id) -> assertThat(found(query)).as(query).containsExactly(id));
  }

  @Test
  void aQueryIsOnlyEverWords() {
    put("policy", "Policy", "Refunds take a week.");
    put("other", "Other", "Parcels take a day.");

    for (String query :
        List.of(
            "\"refund",
            "NOT refund",
            "title:refund*",
            "NEAR(refund",
            "!refund & (",
            "refund'; --",
            "refund\0",
            "-refund <-> \\",
            "^refund OR")) {
      assertThat(found(query)).as(query).containsExactly("policy");
    }
    assertThat(found("*")).isEmpty();
    assertThat(found("")).isEmpty();
  }

  @Test
  void anAgentFindsASentenceDeepInALongDocumentAndReadsFromThere() {
    String text = FILLER.repeat(2000) + "The warranty lasts 26 months.\n\n" + FILLER.repeat(2000);
    documents.put("ann", "manual", null, "# Shop manual\n" + text);

    JsonNode hit =
        Json.read(call("search_documents", Map.of("query", "warranties")), JsonNode.class)
            .at("/items/0");
    String read = call("fetch_document", Map.of("id", hit.get("id"), "part", hit.get("part")));

    assertThat(hit.get("title").asText()).isEqualTo("Shop manual");
    assertThat(hit.get("snippet").asText()).contains("lasts 26 months").hasSizeLessThan(330);
    assertThat(read.indexOf("The warranty")).isBetween(0, Passages.LONGEST + 50);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void anyTextReadsBackExactly(long seed) {
    Random random = new Random(seed);
    List<String> bits = List.of("word ", "\n\n", "\r\n", "# ", "🧵".repeat(900), "x".repeat(3000));
    String text = random.ints(80, 0, bits.size()).mapToObj(bits::get).collect(joining());

    put("any", "Any", text);

    assertThat(documents.get("ann", "any", 1).text()).isEqualTo(text);
  }

  @Test
  void theLargestDocumentOfDistinctWordsIsIndexedToItsEnd() {
    String words = IntStream.range(0, 260_000).mapToObj(i -> "w" + i).collect(joining(" "));
    put("large", "Large", words);

    assertThat(found("w259999")).containsExactly("large");
    assertThatThrownBy(() -> put("large", "", "x".repeat(Documents.MOST_CHARACTERS + 1)))
        .hasMessageContaining("Split it");
    assertThat(documents.get("ann", "large", 1).text()).isEqualTo(words);
  }

  @Test
  void whatIsReplacedOrDeletedIsNoLongerFound() {
    put("note", "Note", "apples");
    put("note", "Note", "pears");
    assertThat(found("apples")).isEmpty();
    assertThat(found("pears")).containsExactly("note");

    documents.delete("ann", "note");
    put("next", "Note", "plums");

    assertThat(found("pears")).isEmpty();
    assertThat(documents.list("ann", 0, 9).items())
        .extracting(Document::id)
        .containsExactly("next");
  }

  @Test
  void oneUserCannotReachAnothersDocuments() {
    documents.put("bob", "secret", null, "apples");

    assertThat(found("apples")).isEmpty();
    assertThat(documents.list("ann", 0, 9).total()).isZero();
    assertThatThrownBy(() -> documents.get("ann", "secret", 1)).isInstanceOf(Refusal.class);
    assertThatThrownBy(() -> documents.delete("ann", "secret")).isInstanceOf(Refusal.class);
    put("secret", "Mine", "pears");
    assertThat(documents.get("bob", "secret", 1).text()).isEqualTo("apples");
  }

  private void put(String id, String title, String text) {
    documents.put("ann", id, title, text);
  }

  private List<String> found(String query) {
    return documents.search("ann", query, 0, 20).items().stream().map(Document.Hit::id).toList();
  }

  private String call(String name, Map<String, Object> arguments) {
    Facts facts = new Facts(database, Clock.systemUTC(), String::length);
    Tool tool =
        new KnowledgeTools(facts, documents)
            .toolbox().tools().stream()
                .filter(each -> each.spec().name().equals(name))
                .findFirst()
                .orElseThrow();
    return done(tool.run(new Invocation(Json.tree(arguments), "t", "ann", "k", List.of(), null)))
        .text();
  }
}
