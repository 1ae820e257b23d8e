package dev.pleat.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies a tool's {@code keep} list. A name means that field of each record, however the records
 * are wrapped; {@code customer.name} reaches into one.
 *
 * @param leftOut names the other fields, so that the model knows what it could ask for
 */
record KeptFields(JsonNode value, String leftOut) {

  /** Empty if the value has none of those fields, or has no other. */
  static Optional<KeptFields> of(JsonNode json, List<String> names) {
    return Optional.ofNullable(names.isEmpty() ? null : keep(json, names, true))
        .filter(part -> !part.equals(json))
        .map(part -> new KeptFields(part, FieldPaths.list(FieldPaths.missing(json, part))));
  }

  private static @Nullable JsonNode keep(JsonNode node, List<String> names, boolean outermost) {
    if (node.isArray()) {
      List<Optional<JsonNode>> items =
          node.valueStream().map(item -> Optional.ofNullable(keep(item, names, false))).toList();
      // Every item keeps its place, so that an index means the same in the view and in the whole.
      return items.stream().anyMatch(Optional::isPresent)
          ? Json.array().addAll(items.stream().map(item -> item.orElseGet(Json::object)).toList())
          : null;
    }
    boolean isRecord =
        node.propertyStream()
            .anyMatch(
                field -> names.contains(field.getKey()) || !below(field.getKey(), names).isEmpty());
    ObjectNode kept = Json.object();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      JsonNode value = field.getValue();
      List<String> inner = below(field.getKey(), names);
      JsonNode part = null;
      if (names.contains(field.getKey())) {
        part = value;
      } else if (!inner.isEmpty()) {
        part = keep(value, inner, false);
      } else if (!isRecord || (outermost && value.isArray())) {
        part = keep(value, names, outermost);
      }
      if (part != null) {
        kept.set(field.getKey(), part);
      }
    }
    return kept.isEmpty() ? null : kept;
  }

  private static List<String> below(String field, List<String> names) {
    return names.stream()
        .filter(name -> name.startsWith(field + "."))
        .map(name -> name.substring(field.length() + 1))
        .toList();
  }
}
