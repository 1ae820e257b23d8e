package dev.pleat.context;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.json.Tables;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Views of a JSON result: all of it in fewer tokens, or as much as fits. */
final class JsonViews {
  /** A result keeps the form that its tool gave it unless another saves this much, and a tenth. */
  private static final int LEAST_SAVING = 25;

  /** Past this many characters for each token allowed, no table is tried: it could hardly fit. */
  private static final int MOST_CHARS_PER_TOKEN = 100;

  /** Fields that are longer than this on average are dropped, the longest first. */
  private static final List<Integer> FIELD_LENGTHS = List.of(1_000, 300, 120, 60, 30);

  private static final int OUTLINE = 800;

  /** A wrapped text is looked for in so many items of a list. */
  private static final int WRAPPER_ITEMS = 10;

  private JsonViews() {}

  /** The value without spacing and with its lists as tables, if that fits and is worth it. */
  static Optional<String> packed(JsonNode json, String original, int limit) {
    if (original.length() > (long) limit * MOST_CHARS_PER_TOKEN || Json.repeatsAKey(original)) {
      return Optional.empty();
    }
    String packed = Tables.pack(json).toString();
    if (packed.equals(original) || !Tokens.fits(packed, limit)) {
      return Optional.empty();
    }
    int tokens = Tokens.count(packed);
    return Tokens.fits(original, Math.min(limit, tokens + Math.max(LEAST_SAVING, tokens / 9)))
        ? Optional.empty()
        : Optional.of(packed);
  }

  /**
   * For a value that is too large: every row without its long fields, or the value with its one
   * long text cut, or failing those an outline.
   */
  static String reduced(JsonNode json, String handle, int length, int tokens) {
    UnaryOperator<String> heading =
        what ->
            "[Too large to show (%d characters); %s. Stored whole as %s: use query_result, with sql, path or grep.]"
                .formatted(length, what, handle);
    return everyRow(json, heading, tokens)
        .or(() -> withTextCut(json, handle, heading, tokens))
        .orElseGet(
            () -> outline(json, heading.apply("this is an outline"), Math.min(tokens, OUTLINE)));
  }

  private static Optional<String> everyRow(
      JsonNode json, UnaryOperator<String> heading, int tokens) {
    Optional<Rows> table =
        Rows.in(json).filter(rows -> rows.rows().size() > 1 && rows.rows().size() < tokens / 3);
    if (table.isEmpty()) {
      return Optional.empty();
    }
    Map<String, Double> lengths = FieldPaths.averageLengths(json, table.get());
    String all = "all " + table.get().rows().size() + " rows are here";
    return FIELD_LENGTHS.stream()
        .<Set<String>>map(
            longest ->
                lengths.keySet().stream()
                    .filter(path -> requireNonNull(lengths.get(path)) > longest)
                    .collect(Collectors.toCollection(LinkedHashSet::new)))
        .distinct()
        .filter(dropped -> dropped.size() < lengths.size())
        .map(
            dropped ->
                heading.apply(
                        all
                            + (dropped.isEmpty()
                                ? ", in a shorter form"
                                : ", without " + FieldPaths.list(dropped)))
                    + "\n"
                    + Tables.pack(FieldPaths.without(json, dropped)))
        .filter(view -> Tokens.fits(view, tokens))
        .findFirst();
  }

  /** For a file or a command's output in a wrapper: the other fields, and then the text, cut. */
  private static Optional<String> withTextCut(
      JsonNode json, String handle, UnaryOperator<String> heading, int tokens) {
    return texts(json, "$", JsonPointer.empty())
        .max(Comparator.comparingInt(text -> text.value().length()))
        .flatMap(
            text -> {
              JsonNode rest = json.deepCopy();
              ((ObjectNode) rest.at(text.pointer().head()))
                  .put(text.pointer().last().getMatchingProperty(), "(below)");
              String start =
                  heading.apply("one text is cut, so read on with path " + Json.write(text.path()))
                      + "\n"
                      + rest
                      + "\n";
              return Tokens.fits(start, tokens / 3)
                  ? Optional.of(start + TextViews.headAndTail(text.value(), handle, tokens / 2))
                  : Optional.empty();
            });
  }

  /** A field that holds a long text. {@code path} is its place in JSONPath. */
  private record LongText(String value, String path, JsonPointer pointer) {}

  private static Stream<LongText> texts(JsonNode node, String path, JsonPointer pointer) {
    if (node.isArray()) {
      return IntStream.range(0, Math.min(node.size(), WRAPPER_ITEMS))
          .boxed()
          .filter(i -> node.get(i).isContainerNode())
          .flatMap(i -> texts(node.get(i), path + "[" + i + "]", pointer.appendIndex(i)));
    }
    if (node.isTextual()) {
      return Stream.of(new LongText(node.asText(), path, pointer));
    }
    return node.propertyStream()
        .filter(
            field ->
                field.getValue().isContainerNode()
                    || field.getValue().asText().length() > FIELD_LENGTHS.get(0))
        .flatMap(
            field ->
                texts(
                    field.getValue(),
                    path + Rows.step(field.getKey()),
                    pointer.appendProperty(field.getKey())));
  }

  private static String outline(JsonNode json, String heading, int tokens) {
    StringBuilder view = new StringBuilder(heading);
    int left = tokens - Tokens.count(heading) - Tokens.FRAMING;
    for (Iterator<String> lines = Outline.lines(json).iterator(); lines.hasNext() && left > 20; ) {
      String line = lines.next();
      int most = Math.min(left, tokens / 2) - 3;
      String part = Tokens.fits(line, most) ? line : Tokens.head(line, most) + " …";
      view.append('\n').append(part);
      left -= Tokens.count(part) + 1;
    }
    return view.toString();
  }
}
