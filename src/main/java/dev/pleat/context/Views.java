package dev.pleat.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Result;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Bounded stand-ins for texts that are stored whole. Wherever one cuts, it says how to get the
 * rest.
 */
public final class Views {
  private Views() {}

  /** What the model sees of a tool's outcome. */
  public static Result ofResult(
      String handle, Outcome outcome, Result.Status status, Traits traits, Shares shares) {
    String text = outcome.text().isBlank() ? "(The tool returned nothing.)" : outcome.text();
    boolean document = traits.document() && !outcome.failed();
    int whole = shares.whole(document);
    List<String> keep = outcome.failed() ? List.of() : traits.keep();
    String view;
    if (document) {
      view = Tokens.clip(text, whole, cutMarker(handle));
    } else if (keep.isEmpty() && Tokens.fits(text, whole)) {
      view = text;
    } else {
      view = reduced(text, handle, keep, shares);
    }
    return new Result(handle, Tokens.message(view), status, document, traits.isTransient());
  }

  /** What the model sees of a user's message. */
  public static PromptText ofRequest(String text, String handle, Shares shares) {
    return cut(text, handle, shares.request());
  }

  /** A text as a message that costs no more than this. */
  static PromptText cut(String text, String handle, int tokens) {
    return Tokens.message(Tokens.clip(text, tokens - Tokens.FRAMING, cutMarker(handle)));
  }

  /** What is left of a result that had to make room. */
  static PromptText stub(String handle) {
    return Tokens.message(
        "[Cleared to save room. Stored as " + handle + ": read it with query_result.]");
  }

  static String cutMarker(String handle) {
    return "[… cut here. Stored whole as " + handle + ": read it with query_result. …]";
  }

  private static String reduced(String text, String handle, List<String> keep, Shares shares) {
    Optional<JsonNode> json = Json.parse(text).filter(JsonNode::isContainerNode);
    Optional<JsonNode> kept =
        json.flatMap(whole -> KeptFields.of(whole, keep).filter(part -> !part.equals(whole)));
    String shown =
        kept.map(
                part ->
                    part
                        + "\n[Other fields are left out. Stored whole as "
                        + handle
                        + ": read it with query_result.]")
            .orElse(text);
    if (Tokens.fits(shown, shares.whole(false))) {
      return shown;
    }
    return kept.or(() -> json)
        .map(value -> outline(value, handle, text.length(), shares.outline()))
        .orElseGet(() -> Tokens.clip(text, shares.outline(), cutMarker(handle)));
  }

  private static String outline(JsonNode json, String handle, int length, int tokens) {
    String heading =
        "[Too large to show (%d characters); this is an outline. Stored whole as %s: use query_result, with sql, path or grep.]"
            .formatted(length, handle);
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
