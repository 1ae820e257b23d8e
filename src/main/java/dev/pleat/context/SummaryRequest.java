package dev.pleat.context;

import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.text.Bundled;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Item;
import dev.pleat.thread.PromptText;
import dev.pleat.thread.Regions;
import dev.pleat.thread.Result;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Transcript;
import dev.pleat.tool.Budget;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The prompt that asks for a summary of the items about to leave. It keeps to the same budget. */
public record SummaryRequest(Prompt prompt, Regions tokens) {
  private static final String INSTRUCTIONS = Bundled.text("prompts/summary.md").strip();
  private static final String CUT = "[…]";

  public static SummaryRequest of(ThreadState state, List<Item> leaving, Shares shares) {
    Transcript transcript = state.transcript();
    List<Item> items =
        Stream.concat(Stream.of(transcript.items().get(0)), leaving.stream()).toList();
    String earlier =
        "Summary so far:\n"
            + Json.write(Summaries.asAsked(transcript.summary()))
            + "\n\nTranscript:\n";
    int cap =
        new Room(state, shares).cap(Budget.Region.CONVERSATION)
            - system().tokens()
            - Tokens.FRAMING;
    // Rules are in the user's messages, so those are the last to be cut.
    String text = "";
    for (int detail = 400; detail >= 25; detail /= 2) {
      text = earlier + lines(items, detail);
      if (Tokens.fits(text, cap)) {
        break;
      }
    }
    PromptText system = system();
    PromptText user = Tokens.message(Tokens.clip(text, cap, CUT));
    Prompt prompt =
        new Prompt(
            Prompt.Purpose.SUMMARY,
            system.text(),
            List.of(),
            List.of(new Message.User(user.text())),
            shares.budget().reply());
    return new SummaryRequest(prompt, new Regions(system.tokens(), 0, 0, user.tokens(), 0, 0));
  }

  static PromptText system() {
    return Tokens.message(INSTRUCTIONS);
  }

  private static String lines(List<Item> items, int detail) {
    StringJoiner lines = new StringJoiner("\n");
    for (Item item : items) {
      if (item instanceof Item.Request request) {
        lines.add("USER: " + indented(request.shown().text()));
      } else if (item instanceof Item.Step step) {
        if (!step.message().text().isBlank()) {
          lines.add("ASSISTANT: " + indented(Tokens.clip(step.message().text(), detail, CUT)));
        }
        for (Result result : step.results()) {
          ToolCall call = step.callOf(result);
          lines.add(
              "TOOL %s %s -> %s%s: %s"
                  .formatted(
                      call.name(),
                      Excerpt.of(call.arguments(), detail),
                      result.handle(),
                      result.failed() ? " (failed)" : "",
                      Excerpt.of(result.view().text(), detail)));
        }
      }
    }
    return lines.toString();
  }

  /** So that no text can pass for a line of another speaker's. */
  private static String indented(String text) {
    return text.replaceAll("\\R", "\n  ");
  }
}
