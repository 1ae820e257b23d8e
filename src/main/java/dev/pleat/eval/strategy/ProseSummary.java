package dev.pleat.eval.strategy;

import static java.util.stream.Collectors.joining;

import dev.pleat.model.Message;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Prompt;
import dev.pleat.model.ToolCall;
import dev.pleat.text.Bundled;
import dev.pleat.text.Excerpt;
import io.smallrye.mutiny.Uni;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Past the window, a model's prose replaces the oldest items, down to half of the window. */
record ProseSummary(Setup setup, int window) implements PlainLoop.Rule {
  private static final String INSTRUCTIONS = Bundled.text("eval/prose-summary.md").strip();
  private static final String HEADING = "Summary of the earlier conversation:\n";

  /** How many characters of each reply, call and result the summariser is shown. */
  private static final int DETAIL = 2_000;

  /** If the summary call fails, the items leave all the same, and the earlier summary stays. */
  @Override
  public Uni<Void> apply(History history) {
    int used = history.tokens();
    List<History.Item> leaving = used > window ? history.oldest(used - window / 2) : List.of();
    if (leaving.isEmpty()) {
      return Uni.createFrom().voidItem();
    }
    history.remove(leaving);
    String transcript = leaving.stream().flatMap(ProseSummary::lines).collect(joining("\n"));
    Prompt prompt =
        new Prompt(
            Prompt.Purpose.SUMMARY,
            INSTRUCTIONS,
            List.of(),
            List.of(new Message.User(history.summary() + "\n\nTranscript:\n" + transcript)),
            setup.agent().policy().budget().reply());
    return PlainLoop.ask(setup.summary(), prompt)
        .invoke(reply -> history.summarise(HEADING + reply.text()))
        .onFailure(ModelFailure.class)
        .recoverWithNull()
        .replaceWithVoid();
  }

  private static Stream<String> lines(History.Item item) {
    Message first = item.messages().get(0);
    if (!(first instanceof Message.Assistant reply)) {
      return Stream.of("USER: " + first.text().replaceAll("\\R", "\n  "));
    }
    Stream<String> calls =
        IntStream.range(0, reply.calls().size())
            .mapToObj(index -> line(reply.calls().get(index), item.messages().get(index + 1)));
    return reply.text().isBlank()
        ? calls
        : Stream.concat(Stream.of("ASSISTANT: " + Excerpt.of(reply.text(), DETAIL)), calls);
  }

  private static String line(ToolCall call, Message result) {
    boolean failed = result instanceof Message.ToolResult outcome && outcome.failed();
    return "TOOL %s %s%s: %s"
        .formatted(
            call.name(),
            Excerpt.of(call.arguments(), DETAIL),
            failed ? " (failed)" : "",
            Excerpt.of(result.text(), DETAIL));
  }
}
