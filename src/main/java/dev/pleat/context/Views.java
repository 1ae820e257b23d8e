package dev.pleat.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Traits;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what the prompt shows of a text that is stored whole. A view that leaves anything out
 * says what, and how to read it.
 */
public final class Views {
  /** No view is limited to fewer tokens than this, which is enough for a marker. */
  static final int SMALLEST = 60;

  private static final Pattern FILE_NAME = Pattern.compile("/|\\.\\p{Alpha}");

  private Views() {}

  /**
   * A result's view.
   *
   * @param plain the view without tables and references, if it has any
   * @param partial whether it leaves anything out, for lack of room or by the tool's {@code keep}
   */
  public record Viewed(Result result, @Nullable String plain, boolean partial) {}

  /**
   * What the model sees of the outcome of a call in the open batch. Its files have their handles.
   *
   * @param preface goes before the result, within the same room; may be empty
   */
  public static Viewed ofResult(
      LoggedToolCall call,
      String preface,
      Outcome outcome,
      Result.Status status,
      Traits traits,
      ThreadState state,
      Shares shares) {
    boolean hasFiles = !outcome.files().isEmpty();
    String whole =
        outcome.text().isBlank() && !hasFiles ? "(The tool returned nothing.)" : outcome.text();
    boolean document = traits.document() && !outcome.failed();
    Room room = new Room(state, shares);
    int available = room.result(document);
    String before = Tokens.clip(preface, Math.max(available / 2, available - 2 * SMALLEST), "…]\n");
    int left = available - Tokens.count(before);
    Attachments files = Attachments.of(outcome.files(), whole, left);
    int limit = Math.max(Math.min(left, SMALLEST), left - files.tokens()) - Tokens.FRAMING;
    Optional<JsonNode> json =
        document ? Optional.empty() : Json.parse(whole).filter(JsonNode::isContainerNode);
    Optional<KeptFields> kept =
        json.filter(any -> !outcome.failed()).flatMap(value -> KeptFields.of(value, traits.keep()));
    String footer =
        kept.map(
                fields -> "\n[Left out: " + fields.leftOut() + ". " + storedAs(call.handle()) + "]")
            .orElse("");
    Optional<JsonNode> shown = kept.map(KeptFields::value).or(() -> json);
    String plain = kept.map(fields -> fields.value() + footer).orElse(whole);

    boolean verbatim = outcome.failed() || Agent.RESERVED.contains(call.tool());
    String packed =
        verbatim || (kept.isEmpty() && mayBeEdited(whole, call))
            ? plain
            : shown
                .flatMap(value -> JsonViews.packed(value, plain, limit))
                .map(text -> text + footer)
                .orElse(plain);
    boolean cut = !Tokens.fits(packed, limit);
    if (cut) {
      int part = Math.min(limit, room.cap(Room.regionOf(document)) / 2);
      String view =
          shown
              .map(value -> JsonViews.reduced(value, call.handle(), whole.length(), part))
              .orElseGet(
                  () ->
                      TextViews.headAndTail(
                          whole, call.handle(), document ? part : Math.min(limit, room.page())));
      return new Viewed(
          new Result(
              call.handle(),
              files.after(Tokens.message(before + view)),
              status,
              document,
              traits.isTransient(),
              true),
          null,
          true);
    }
    PromptText view =
        before.isEmpty() && !hasFiles && mayRefer(call.tool(), traits.isTransient())
            ? Repeats.above(call.handle(), state.transcript()).shorten(packed)
            : Tokens.message(before + packed);
    return new Viewed(
        new Result(
            call.handle(),
            files.after(view),
            status,
            document,
            traits.isTransient(),
            files.partial()),
        view.text().equals(before + plain) ? null : before + plain,
        kept.isPresent() || files.partial());
  }

  /** What the model sees of a user's message. Its files have their handles. */
  public static PromptText ofRequest(
      String text, List<Media> files, String handle, ThreadState state, Shares shares) {
    Room room = new Room(state, shares);
    boolean hasMedia = files.stream().anyMatch(file -> file.kind() != Media.Kind.TEXT);
    int available = hasMedia ? room.requestWithMedia() : room.request();
    Attachments shown = Attachments.of(files, text, available);
    int limit = Math.min(room.request(), Math.max(SMALLEST, available - shown.tokens()));
    return shown.after(Tokens.message(TextViews.headAndTail(text, handle, limit - Tokens.FRAMING)));
  }

  /**
   * A view made smaller still, without its images and PDFs. Its lines may not be those of the
   * stored text, so it names none.
   */
  static PromptText cut(PromptText view, String handle, int tokens) {
    String text =
        view.media().isEmpty()
            ? view.text()
            : view.text()
                + "\n[Its files are no longer shown. Read "
                + handle
                + " with query_result.]";
    return Tokens.message(Tokens.clip(text, tokens - Tokens.FRAMING, cutMarker(handle)));
  }

  /** What is left of a result that had to make room. */
  static PromptText stub(Transcript.Answered answered) {
    String failed = answered.result().failed() ? ", which failed" : "";
    return Tokens.message(
        "[Cleared: the result of "
            + CallLabel.of(answered.call())
            + failed
            + ". Read "
            + answered.handle()
            + " with query_result.]");
  }

  /** What the model asked a built-in tool to show is always written out. */
  static boolean mayRefer(String tool, boolean isTransient) {
    return !isTransient && !Agent.RESERVED.contains(tool);
  }

  static String cutMarker(String handle) {
    return "[… cut here. " + storedAs(handle) + " …]";
  }

  private static String storedAs(String handle) {
    return "Stored whole as " + handle + ": read it with query_result.";
  }

  /**
   * Whether this may be the text of a file: JSON laid out in lines, from a call that names a path.
   * An edit has to quote such lines exactly, so they are not rewritten.
   */
  private static boolean mayBeEdited(String text, LoggedToolCall call) {
    return text.strip().contains("\n") && FILE_NAME.matcher(call.arguments()).find();
  }
}
