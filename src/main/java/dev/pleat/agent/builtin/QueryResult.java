package dev.pleat.agent.builtin;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.context.Rows;
import dev.pleat.context.Tokens;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code query_result}: reads or computes over a stored result, outside the prompt. */
public final class QueryResult implements Builtin {
  record Arguments(
      @JsonPropertyDescription("Its handle, such as r7") String result,
      @JsonPropertyDescription("JSONPath") @Nullable String path,
      @JsonPropertyDescription("A SQLite SELECT over the table rows") @Nullable String sql,
      @Nullable String grep,
      @JsonPropertyDescription("Rows to skip; for text, characters") @Nullable Integer offset) {}

  @Override
  public ToolSpec spec() {
    return new ToolSpec(
        "query_result",
        "Reads, filters or sums a result that was cut or cleared. Needs a handle you were given.",
        Schemas.of(Arguments.class));
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    Arguments query = Schemas.bind(arguments, Arguments.class);
    int tokens = thread.shares().whole(false);
    return thread
        .stored(query.result())
        .map(stored -> Done.with(Outcome.text(answer(stored, query, tokens))));
  }

  /**
   * The path narrows the result, the SQL runs over that, grep filters that, and the offset pages
   * it.
   */
  private static String answer(CallingThread.Stored stored, Arguments query, int tokens) {
    int offset = Math.max(0, requireNonNullElse(query.offset(), 0));
    Optional<String> path = given(query.path());
    Optional<String> sql = given(query.sql());
    JsonNode value;
    if (path.isEmpty() && sql.isEmpty()) {
      value = tableOrText(stored.text(), query, tokens);
    } else {
      JsonNode selected = JsonPaths.select(JsonPaths.parse(stored), path.orElse("$"));
      value = sql.isEmpty() ? selected : RowQuery.run(rowsIn(selected), sql.get());
    }
    Optional<Grep> grep = given(query.grep()).map(Grep::new);
    if (value.isArray()) {
      List<JsonNode> rows = value.valueStream().toList();
      return grep.isEmpty()
          ? Pages.ofRows(rows, offset, tokens)
          : Pages.ofLines(grep.get().items(rows), offset, tokens);
    }
    String text = JsonPaths.text(value);
    return grep.isEmpty()
        ? Pages.ofText(text, offset, tokens)
        : Pages.ofLines(grep.get().passages(text), offset, tokens);
  }

  /** A result's table where that is what the question is about, and otherwise all its text. */
  private static JsonNode tableOrText(String text, Arguments query, int tokens) {
    if (query.offset() == null && given(query.grep()).isEmpty() && Tokens.fits(text, tokens)) {
      return TextNode.valueOf(text);
    }
    return Json.parse(text)
        .flatMap(
            json ->
                Rows.in(json)
                    .map(rows -> Json.array().addAll(rows.rows()))
                    .filter(table -> isMostOf(json, table)))
        .filter(
            table ->
                given(query.grep())
                    .map(word -> !new Grep(word).items(table.valueStream().toList()).isEmpty())
                    .orElse(true))
        .map(JsonNode.class::cast)
        .orElseGet(() -> TextNode.valueOf(text));
  }

  private static boolean isMostOf(JsonNode json, JsonNode table) {
    return table.toString().length() * 2L > json.toString().length();
  }

  private static Rows rowsIn(JsonNode json) {
    return Rows.in(json)
        .orElseThrow(
            () -> Refusal.invalid("There are no rows here for sql to read. Use path or grep."));
  }

  /** Models fill the arguments that they do not need with empty text. */
  private static Optional<String> given(@Nullable String argument) {
    return Optional.ofNullable(argument).filter(text -> !text.isBlank());
  }
}
