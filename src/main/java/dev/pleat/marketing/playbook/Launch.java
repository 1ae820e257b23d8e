package dev.pleat.marketing.playbook;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The end of every job that sends: preflight, approval, and an account of what happened. */
record Launch(PromptView view) {

  Move preflight(String campaign) {
    PlannedCall check = PlannedCall.to("preflight_campaign").with("campaign", campaign);
    Optional<Move> checking = view.want("", List.of(check));
    if (checking.isPresent()) {
      return checking.get();
    }
    JsonNode review = view.json(check);
    if (view.failed(check)) {
      String problems =
          review.has("problems") ? sentences(review.path("problems")) : view.text(check);
      return Move.say(
          "Preflight did not pass for resource(%s), so nothing was sent. %s"
              .formatted(campaign, problems));
    }
    String passed =
        "Preflight passed for resource(%s), with %s to send to. %s"
            .formatted(
                campaign,
                PromptView.count(review.path("recipients")),
                sentences(review.path("warnings")))
            .strip();
    if (view.request().wantsOnlyADraft()) {
      return Move.say(passed + " It is a draft: say \"launch it\" when you are ready.");
    }
    return Move.to("launch", passed, Map.of("campaign", "resource(" + campaign + ")"));
  }

  /**
   * @param notes those that the final answer repeats
   */
  Move ask(List<String> notes) {
    String campaign = PromptView.idIn("cmp", view.note("campaign")).orElse("");
    PlannedCall launch = PlannedCall.to("launch_campaign").with("campaign", campaign);
    PlannedCall results = PlannedCall.to("campaign_results").with("campaign", campaign);
    if (view.failed(launch) && view.text(launch).startsWith("The user rejected")) {
      return rejected(campaign, PromptView.firstMatch("(?s)They said: (.+)", view.text(launch)));
    }
    if (view.failed(launch) && view.text(launch).contains("changed after the user was asked")) {
      return Move.say(
          "Nothing was sent: resource(%s) or its audience changed after you were asked. Say \"launch it\" to review it as it is now."
              .formatted(campaign));
    }
    return view.need("", PlannedCall.read(campaign))
        .or(() -> view.need("It is ready for your approval.", launch))
        .or(() -> view.need("", results))
        .orElseGet(() -> Move.say(account(notes, view.json(launch), view.json(results))));
  }

  /** A comment that asks for a change that has a playbook becomes the job in hand. */
  private static Move rejected(String campaign, Optional<String> comment) {
    Optional<Intent> change =
        comment.map(Intent::of).filter(Set.of(Intent.SUBJECT, Intent.NARROW)::contains);
    if (change.isPresent()) {
      return Move.to(
          Revision.firstPhase(change.get()),
          "Nothing was sent. I will make that change.",
          Map.of(Revision.ASKED_FOR, comment.orElseThrow().replaceAll("\\s+", " ")));
    }
    return Move.say(
        "You rejected it, so nothing was sent, and resource(%s) is as it was.%s Tell me what to change, such as \"make the subject shorter\" or \"leave out France\"."
            .formatted(campaign, comment.map(words -> " You said: \"" + words + "\".").orElse("")));
  }

  private String account(List<String> notes, JsonNode launched, JsonNode results) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "**Launched** %s, with %s new recipients. %s"
            .formatted(
                launched.path("launched").asText(),
                PromptView.count(launched.path("recipients")),
                FollowUp.messages(results)));
    notes.stream().map(view::note).filter(note -> !note.isEmpty()).forEach(lines::add);
    if (view.section("Shop").contains("synthetic")) {
      lines.add("These figures are from a synthetic sample shop.");
    }
    return String.join("\n\n", lines);
  }

  static String sentences(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).collect(joining(" "));
  }
}
