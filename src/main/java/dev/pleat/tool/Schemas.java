package dev.pleat.tool;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Derives a tool's JSON Schema from its argument record, and reads arguments into that record.
 *
 * <p>Components are named in snake case, described by {@link JsonPropertyDescription}, and required
 * unless {@link Nullable}. Enums are in lower case. A {@link JsonNode} takes any value, and an
 * {@link ObjectNode} any object.
 */
public final class Schemas {
  private static final PropertyNamingStrategies.SnakeCaseStrategy SNAKE_CASE =
      new PropertyNamingStrategies.SnakeCaseStrategy();
  private static final ObjectMapper BINDER =
      ((JsonMapper) Json.MAPPER)
          .rebuild()
          .propertyNamingStrategy(SNAKE_CASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();
  private static final Map<Type, String> SCALARS =
      Map.ofEntries(
          Map.entry(String.class, "string"),
          Map.entry(int.class, "integer"),
          Map.entry(Integer.class, "integer"),
          Map.entry(long.class, "integer"),
          Map.entry(Long.class, "integer"),
          Map.entry(double.class, "number"),
          Map.entry(Double.class, "number"),
          Map.entry(BigDecimal.class, "number"),
          Map.entry(boolean.class, "boolean"),
          Map.entry(Boolean.class, "boolean"),
          Map.entry(ObjectNode.class, "object"));

  private Schemas() {}

  public static ObjectNode of(Type type) {
    ObjectNode schema = Json.object();
    if (SCALARS.containsKey(type)) {
      schema.put("type", SCALARS.get(type));
    } else if (type.equals(LocalDate.class)) {
      schema.put("type", "string").put("format", "date");
    } else if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
      schema.put("type", "array").set("items", of(list.getActualTypeArguments()[0]));
    } else if (type instanceof Class<?> choices && choices.isEnum()) {
      ArrayNode names = schema.put("type", "string").putArray("enum");
      for (Object choice : choices.getEnumConstants()) {
        names.add(((Enum<?>) choice).name().toLowerCase(Locale.ROOT));
      }
    } else if (type instanceof Class<?> record && record.isRecord()) {
      describe(record, schema);
    } else if (!type.equals(JsonNode.class)) {
      throw new IllegalArgumentException("No schema for " + type);
    }
    return schema;
  }

  /** Reads arguments into their record, or refuses with the name of the one that does not fit. */
  public static <A> A bind(JsonNode arguments, Class<A> type) {
    try {
      return BINDER.treeToValue(arguments, type);
    } catch (JsonProcessingException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw refusal;
      }
      String place = e instanceof JsonMappingException mapping ? placeOf(mapping) : "";
      throw Refusal.invalid(
          "The argument " + place + " has a value that its schema does not allow.");
    }
  }

  private static String placeOf(JsonMappingException e) {
    return e.getPath().stream()
        .map(step -> requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
        .collect(joining("."));
  }

  private static void describe(Class<?> record, ObjectNode schema) {
    ObjectNode properties = schema.put("type", "object").putObject("properties");
    for (RecordComponent component : record.getRecordComponents()) {
      String name = SNAKE_CASE.translate(component.getName());
      ObjectNode property = of(component.getGenericType());
      JsonPropertyDescription description =
          component.getAccessor().getAnnotation(JsonPropertyDescription.class);
      if (description != null) {
        property.put("description", description.value());
      }
      properties.set(name, property);
      if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        schema.withArrayProperty("required").add(name);
      }
    }
    schema.put("additionalProperties", false);
  }
}
