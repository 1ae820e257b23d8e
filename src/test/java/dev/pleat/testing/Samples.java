package dev.pleat.testing;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;

/** Seeded texts and tables, of the sizes that tools return. */
public final class Samples {
  /** The request that the README suggests. */
  public static final String MAIN_JOB =
      "Look at how Q4 went, find our most valuable customers, build a win-back campaign for lapsed VIPs"
          + " (net spend of at least 1,000 and no purchase for over 90 days), write a personalised email, and launch it.";

  private static final List<String> WORDS =
      List.of(
          "order", "parcel", "lantern", "invoice", "refund", "ribbon", "stock", "north", "spring",
          "ledger");

  private Samples() {}

  /** About as many tokens as words. */
  public static String words(long seed, int count) {
    return new Random(seed).ints(count, 0, WORDS.size()).mapToObj(WORDS::get).collect(joining(" "));
  }

  /** {@code {"count": n, "rows": [...]}}, at about 135 bytes a row. */
  public static ObjectNode table(long seed, int rows) {
    Random random = new Random(seed);
    ObjectNode table = Json.object().put("count", rows);
    ArrayNode list = table.putArray("rows");
    for (int i = 1; i <= rows; i++) {
      list.addObject()
          .put("line", i)
          .put("code", "SKU-" + Long.toString(random.nextLong() >>> 24, 36))
          .put("description", words(random.nextLong(), 7))
          .put("country", random.nextInt(10) == 0 ? "France" : "United Kingdom")
          .put("amount", BigDecimal.valueOf(random.nextInt(50_000), 2));
    }
    return table;
  }
}
