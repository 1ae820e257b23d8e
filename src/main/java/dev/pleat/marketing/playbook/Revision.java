package dev.pleat.marketing.playbook;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A later turn that edits what the thread has made, through its pointers, and asks again. */
record Revision(PromptView view) {

  /** The note that carries a rejection's comment across folds. */
  static final String ASKED_FOR = "change_asked_for";

  static String firstPhase(Intent intent) {
    return switch (intent) {
      case SUBJECT -> "content";
      case NARROW -> "audience";
      default -> "journey";
    };
  }

  Move next() {
    Intent intent = view.request().intent();
    String first = firstPhase(intent);
    Optional<String> target =
        switch (intent) {
          case SUBJECT -> view.meant("tpl", "content");
          case NARROW -> view.meant("seg", "audience");
          default -> campaign(view);
        };
    if (target.isEmpty()) {
      return Move.say(
          "This thread has nothing to apply that to yet. Ask me to build a campaign, or name one of its parts by id, such as tpl-1 or cmp-1.");
    }
    if (!view.isUnderWay() && !view.phase().equals(first)) {
      return Move.to(first);
    }
    return switch (view.phase()) {
      case "content" -> new Content(view).reword(target.get());
      case "audience" -> new Audience(view).narrow(target.get());
      case "journey" -> new Launch(view).preflight(campaign(view).orElse(""));
      default -> new Launch(view).ask(List.of(intent == Intent.SUBJECT ? "change" : "audience"));
    };
  }

  /** Goes on to a new approval, if there is a campaign to approve. */
  Move changed(String note, String words) {
    return campaign(view).isPresent()
        ? Move.to("journey", words + " The change needs a new approval.", Map.of(note, words))
        : Move.say(words);
  }

  /** The campaign that is named or noted, else the one that the thread used last. */
  static Optional<String> campaign(PromptView view) {
    return view.meant("cmp", "campaign")
        .or(() -> PromptView.idIn("cmp", view.section("This turn")));
  }
}
