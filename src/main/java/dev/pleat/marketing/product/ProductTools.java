package dev.pleat.marketing.product;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.CompactOutcomes;
import dev.pleat.thread.Page;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.util.List;

/** The tool that searches products. */
public record ProductTools(Products products) {
  private static final int SHOWN = 10;

  record Search(@JsonPropertyDescription("Words of a name, code or category") String query) {}

  public List<Tool> all() {
    return List.of(
        TypedTool.of(
            "find_products",
            "Finds products, best sellers first, with price, picture, link and stock.",
            Search.class,
            Traits.READS,
            (in, call) -> search(in.query())));
  }

  private Outcome search(String query) {
    Page<Product> found = products.search(query, 0, SHOWN);
    ObjectNode json = Json.object().put("total", found.total());
    json.set("products", Json.tree(found.items()));
    if (found.items().isEmpty()) {
      json.put("note", "No product has all of these words. Try fewer, or the singular.");
    } else if (!found.items().stream().allMatch(Product::listed)) {
      json.put(
          "note",
          "A price that is not listed is the usual recent one. Listed prices, pictures and links come from an import of products.");
    }
    return CompactOutcomes.of(json);
  }
}
