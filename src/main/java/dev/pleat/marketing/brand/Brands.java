package dev.pleat.marketing.brand;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.sql.Database;
import dev.pleat.tool.Briefing;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;

/**
 * Keeps the brand's settings, and tells the model those that it writes with.
 *
 * @param counter counts tokens as prompt budgets do
 */
public record Brands(Database database, ToIntFunction<String> counter) implements Briefing {
  private static final int MOST_TOKENS = 250;

  public Brand current() {
    String settings =
        database
            .read(sql -> sql.first("SELECT settings FROM brand", row -> row.getString(1)))
            .orElse("{}");
    return Json.read(settings, Brand.class);
  }

  /** Replaces all of the settings. */
  public Brand replace(String json) {
    Brand brand = read(json);
    int tokens = counter.applyAsInt(describe(brand));
    if (tokens >= MOST_TOKENS) {
      throw Refusal.invalid(
          "The name, guidelines, links and codes come to %d tokens, and must stay under %d because every prompt carries them. Shorten them, and put a full style guide in /v1/documents."
              .formatted(tokens, MOST_TOKENS));
    }
    database.changeAtOnce(
        sql ->
            sql.update(
                "INSERT INTO brand VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET settings = excluded.settings",
                Json.write(brand)));
    return brand;
  }

  public void clear() {
    database.changeAtOnce(sql -> sql.update("DELETE FROM brand"));
  }

  private static Brand read(String json) {
    JsonNode settings =
        Json.parse(json)
            .filter(JsonNode::isObject)
            .orElseThrow(() -> Refusal.invalid("The body must be a JSON object."));
    try {
      return Json.MAPPER
          .reader()
          .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .treeToValue(settings, Brand.class);
    } catch (JsonProcessingException e) {
      if (e.getCause() instanceof Refusal refusal) {
        throw refusal;
      }
      String key =
          e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()
              ? mapping.getPath().get(0).getFieldName()
              : "A key";
      throw Refusal.invalid(
          key
              + " is unknown or has the wrong form. The texts are name, guidelines, website, postalAddress, unsubscribeUrl, replyTo, logoUrl, color, backgroundColor and language; the lists are links, discountCodes and testAddresses; the objects are quietHours and frequencyCap.");
    }
  }

  @Override
  public String title() {
    return "Brand";
  }

  @Override
  public Uni<String> text(String user) {
    return database.run(() -> describe(current()));
  }

  private static String describe(Brand brand) {
    var lines = new StringJoiner("\n");
    BiConsumer<String, String> line =
        (label, value) -> lines.add(label + ": " + (value.isEmpty() ? "none" : value));
    line.accept("Name", brand.name());
    line.accept("Website", brand.website());
    line.accept("Other links", String.join(" ", brand.links()));
    line.accept("Discount codes", String.join(" ", brand.discountCodes()));
    if (!brand.language().isEmpty()) {
      line.accept("Language", brand.language());
    }
    line.accept("Guidelines", brand.guidelines());
    return lines.toString();
  }
}
