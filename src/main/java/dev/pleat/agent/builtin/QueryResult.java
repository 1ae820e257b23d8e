package dev.pleat.agent.builtin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.context.Rows;
import dev.pleat.context.Tokens;
import dev.pleat.json.Json;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Lines;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code query_result}: reads or computes over a stored result, outside the prompt. */
public final class QueryResult implements Action {
  record Arguments(
      @JsonPropertyDescription("Its handle, such as r7") String result,
      @JsonPropertyDescription("JSONPath") @Nullable String path,
      @JsonPropertyDescription("A SQLite SELECT over the table rows") @Nullable String sql,
      @JsonPropertyDescription("Of a text, such as 120-180") @Nullable String lines,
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
    int tokens = thread.pageTokens();
    return thread
        .stored(query.result())
        .chain(stored -> read(stored, query, tokens, thread))
        .map(Done::with);
  }

  /** A plain read shows the files of a message or result again. A query is about its text. */
  private static Uni<Outcome> read(
      CallingThread.Stored stored, Arguments query, int tokens, CallingThread thread) {
    if (stored.media() != null) {
      return Uni.createFrom().item(Outcome.text("").withFiles(List.of(stored.media())));
    }
    Outcome answer = Outcome.text(answer(stored, query, tokens));
    boolean plain =
        requireNonNullElse(query.offset(), 0) <= 0
            && Stream.of(query.path(), query.sql(), query.lines(), query.grep())
                .allMatch(each -> given(each).isEmpty());
    return plain
        ? thread.files().of(stored.handle()).map(answer::withFiles)
        : Uni.createFrom().item(answer);
  }

  /** Applies the arguments in this order: path, sql, lines, grep, offset. */
  private static String answer(CallingThread.Stored stored, Arguments query, int tokens) {
    int offset = Math.max(0, requireNonNullElse(query.offset(), 0));
    Optional<String> path = given(query.path());
    Optional<String> sql = given(query.sql());
    Optional<Grep> grep = given(query.grep()).map(Grep::new);
    JsonNode value = TextNode.valueOf(stored.text());
    if (path.isPresent() || sql.isPresent()) {
      JsonNode selected = JsonPaths.select(JsonPaths.parse(stored), path.orElse("$"));
      value = sql.isEmpty() ? selected : RowQuery.run(rowsIn(selected), sql.get());
    } else if (given(query.lines()).isEmpty()) {
      value =
          grep.isPresent()
              ? Json.parse(stored.text()).filter(JsonNode::isContainerNode).orElse(value)
              : tableOrText(stored.text(), query, tokens);
    }
    if (given(query.lines()).isPresent()) {
      return lines(value, requireNonNull(query.lines()), grep, offset, tokens);
    }
    if (grep.isPresent()) {
      List<String> matches =
          value.isContainerNode()
              ? grep.get().inJson(value, sql.isPresent() ? "" : path.orElse("$"))
              : grep.get().inText(value.asText(), 1);
      // The pattern may span fields, or quote the result's own spacing.
      if (matches.isEmpty() && value.isContainerNode() && path.isEmpty() && sql.isEmpty()) {
        matches = grep.get().inText(stored.text(), 1);
      }
      return Pages.ofMatches(matches, offset, tokens);
    }
    return value.isArray()
        ? Pages.ofRows(value.valueStream().toList(), offset, tokens)
        : Pages.ofText(JsonPaths.text(value), offset, tokens);
  }

  private static String lines(
      JsonNode value, String wanted, Optional<Grep> grep, int offset, int tokens) {
    if (!value.isTextual()) {
      throw Refusal.invalid("lines reads a text, and this is JSON. Use offset for its rows.");
    }
    List<String> lines = Lines.of(value.asText());
    LineRange range = LineRange.of(wanted, lines.size());
    if (grep.isEmpty() && offset > 0) {
      throw Refusal.invalid("Give either lines or offset.");
    }
    return grep.isEmpty()
        ? Pages.ofRange(lines, range, tokens)
        : Pages.ofMatches(
            grep.get()
                .inText(
                    String.join("\n", lines.subList(range.first() - 1, range.last())),
                    range.first()),
            offset,
            tokens);
  }

  /** A result's table where that is most of it, and otherwise all its text. */
  private static JsonNode tableOrText(String text, Arguments query, int tokens) {
    if (query.offset() == null && Tokens.fits(text, tokens)) {
      return TextNode.valueOf(text);
    }
    return Json.parse(text)
        .flatMap(
            json ->
                Rows.in(json)
                    .map(rows -> Json.array().addAll(rows.rows()))
                    .filter(table -> isMostOf(json, table)))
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
