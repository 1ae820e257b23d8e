package dev.pleat.knowledge;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pleat.thread.Page;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Toolbox;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What agents can do with facts and documents. */
public record KnowledgeTools(Facts facts, Documents documents) {
  private static final int MOST_HITS = 5;

  record Remember(
      @JsonPropertyDescription("Such as email_tone. Used again, it replaces its fact.") String key,
      @JsonPropertyDescription("One short sentence. Empty forgets the key.") String value,
      Fact.@Nullable Type type) {}

  record Search(@JsonPropertyDescription("Key words") String query) {}

  record Fetch(
      String id, @JsonPropertyDescription("Start at a hit's part") @Nullable Integer part) {}

  public Toolbox toolbox() {
    List<Tool> tools =
        List.of(
            TypedTool.of(
                "remember",
                "Keeps a lasting fact that the user stated, for all their future threads. Use it"
                    + " sparingly, never for the task in hand.",
                Remember.class,
                Traits.WRITES,
                this::remember),
            TypedTool.of(
                "search_documents",
                "Searches the stored documents. Gives the best titles with snippets.",
                Search.class,
                Traits.READS.asDocument(),
                this::search),
            TypedTool.of(
                "fetch_document",
                "Reads a document that a search found.",
                Fetch.class,
                Traits.READS.asDocument(),
                this::fetch));
    return new Toolbox(tools, Map.of("facts", facts), Optional.empty());
  }

  private Outcome remember(Remember wish, Invocation call) {
    if (wish.value().isBlank()) {
      facts.delete(call.user(), wish.key());
      return Outcome.text("Forgot " + wish.key() + ".");
    }
    String source = "thread:" + call.threadId();
    Fact fact = facts.put(call.user(), wish.key(), wish.type(), wish.value(), source);
    return Outcome.text("Remembered:\n" + fact.line()).summarised("Remembered " + fact.key());
  }

  private Outcome search(Search search, Invocation call) {
    Page<Document.Hit> hits =
        documents.searchWith(call.agent(), call.user(), search.query(), MOST_HITS);
    return hits.total() == 0
        ? Outcome.text("No document has any of these words.")
        : Outcome.json(hits);
  }

  private Outcome fetch(Fetch fetch, Invocation call) {
    int part = Math.max(1, requireNonNullElse(fetch.part(), 1));
    Document document = documents.getWith(call.agent(), call.user(), fetch.id(), part);
    String heading = part == 1 ? document.title() : document.title() + ", from part " + part;
    return Outcome.text(heading + "\n\n" + document.text()).summarised(heading);
  }
}
