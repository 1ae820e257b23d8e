package dev.pleat.marketing.playbook;

import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.Model;
import dev.pleat.model.Prompt;
import dev.pleat.model.Reply;
import dev.pleat.model.ToolCall;
import io.smallrye.mutiny.Multi;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The playbooks, behind the model's port. It is not a language model. */
public final class PlaybookModel implements Model {
  private static final Pattern AFTER_EACH_WORD = Pattern.compile("(?<=\\s)(?=\\S)");

  @Override
  public String name() {
    return "playbook";
  }

  @Override
  public Multi<Chunk> stream(Prompt prompt) {
    return Multi.createFrom().<Chunk>items(() -> chunks(reply(prompt)));
  }

  private static Stream<Chunk> chunks(Reply reply) {
    Stream<Chunk> words =
        AFTER_EACH_WORD
            .splitAsStream(reply.text())
            .filter(word -> !word.isEmpty())
            .map(Chunk.Text::new);
    return Stream.concat(words, Stream.of(reply));
  }

  /** It cannot summarise, and an empty summary makes the engine trim instead. */
  private static Reply reply(Prompt prompt) {
    if (prompt.purpose() == Prompt.Purpose.SUMMARY) {
      return Reply.of("", List.of());
    }
    Move move = next(new PromptView(prompt));
    List<ToolCall> calls = new ArrayList<>();
    for (PlannedCall call : move.calls()) {
      String id = "call_" + prompt.messages().size() + "_" + calls.size();
      calls.add(new ToolCall(id, call.tool(), Json.write(call.arguments())));
    }
    return Reply.of(move.text(), calls);
  }

  private static Move next(PromptView view) {
    Optional<String> refused = view.refusedHandoff();
    if (refused.isPresent()) {
      return Move.stuck(refused.get());
    }
    Intent intent = view.request().intent();
    if (intent == Intent.RULE && view.offers("pin_constraint")) {
      PlannedCall pin = PlannedCall.to("pin_constraint").with("quote", view.request().text());
      return view.need("", pin).orElseGet(() -> Move.say("I will keep to that from now on."));
    }
    if (view.hasPhase("launch") && view.hasPhase("audience")) {
      return launchpad(view, intent);
    }
    if (view.hasPhase("review") && view.hasPhase("explore")) {
      return compass(view, intent);
    }
    return Move.outside();
  }

  private static Move compass(PromptView view, Intent intent) {
    if (view.request().says("\\bdigest\\b")) {
      return view.phase().equals("review") ? new WeeklyDigest(view).next() : Move.to("review");
    }
    return switch (intent) {
      case ANALYSE ->
          view.phase().equals("explore") ? new Analysis(view).answer() : Move.to("explore");
      case OPPORTUNITIES, BUILD, SEGMENT ->
          view.phase().equals("review") ? new Compass(view).next() : Move.to("review");
      default -> Move.outside();
    };
  }

  private static Move launchpad(PromptView view, Intent intent) {
    return switch (intent) {
      case BUILD, SEGMENT, ANALYSE -> new Build(view).next();
      case SUBJECT, NARROW, LAUNCH -> new Revision(view).next();
      case RESULTS, CONTROL, TEST -> new FollowUp(view).next();
      case OPPORTUNITIES ->
          view.offers("list_opportunities") ? new Compass(view).next() : Move.to("analyse");
      case RULE, OTHER -> Move.outside();
    };
  }
}
