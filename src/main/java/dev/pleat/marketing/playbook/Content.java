package dev.pleat.marketing.playbook;

import dev.pleat.text.Bundled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The content phase: writes a template for each channel that was asked for, or edits a subject. */
record Content(PromptView view) {
  private static final String NAME = "{{ customer.first_name | default: \"friend\" }}";

  /** A place where a subject can end: outside Liquid's braces. */
  private static final String OUTSIDE_LIQUID = "(?![^{]*[}%]})";

  /** The template for a channel, from the note that {@link #write} leaves. */
  static Optional<String> noted(PromptView view, String channel) {
    return PromptView.firstMatch(channel + " resource\\((tpl-\\d+)", view.note("content"));
  }

  Move write() {
    Map<String, PlannedCall> drafts = new LinkedHashMap<>();
    view.request().messages().stream()
        .flatMap(List::stream)
        .forEach(channel -> drafts.put(channel, draft(channel)));
    return view.need("Now the content.", PlannedCall.to("template_variables"))
        .or(() -> view.need("", List.copyOf(drafts.values())))
        .orElseGet(() -> check(drafts));
  }

  private PlannedCall draft(String channel) {
    String offer = view.request().discountCode().map(code -> "Use code " + code + ".").orElse("");
    boolean winBack = !Audience.isGiven(view) || view.request().says("win.?back|lapsed");
    String greeting = (winBack ? "We miss you, " : "Hello, ") + NAME;
    String brief = (Bundled.text("prompts/playbook/short.liquid").strip() + " " + offer).strip();
    String title = Audience.name(view);
    PlannedCall create =
        PlannedCall.to("create_template")
            .with("name", title.substring(0, Math.min(title.length(), 100)) + ": " + channel)
            .with("channel", channel);
    return switch (channel) {
      case "email" ->
          create
              .with("subject", greeting + ", and we picked these out for you")
              .with(
                  "body",
                  Bundled.text("prompts/playbook/email.liquid")
                      + (offer.isEmpty() ? "" : "<p>" + offer + "</p>"));
      case "sms" -> create.with("body", brief + " Reply STOP to opt out");
      default -> create.with("subject", greeting).with("body", brief);
    };
  }

  private Move check(Map<String, PlannedCall> drafts) {
    String segment = PromptView.idIn("seg", view.note("audience")).orElse("");
    List<PlannedCall> checks = new ArrayList<>();
    var written =
        new StringJoiner(
            ", ",
            "Templates: ",
            ", personalised with each person's name and recommended products.");
    drafts.forEach(
        (channel, create) -> {
          String template = PromptView.idIn("tpl", view.text(create)).orElse("");
          PlannedCall preview = PlannedCall.to("preview_template").with("template", template);
          checks.add(preview.with("segment", segment));
          if (channel.equals("email") && !view.note("example_customer").isEmpty()) {
            checks.add(preview.with("customer", view.note("example_customer")));
          }
          checks.add(
              PlannedCall.to("validate_template")
                  .with("template", template)
                  .with("segment", segment));
          written.add(channel + " resource(" + template + ")");
        });
    return view.need("", checks)
        .orElseGet(
            () ->
                Move.to(
                    "journey",
                    "The content renders for everyone.",
                    Map.of("content", written.toString(), "example_customer", "")));
  }

  Move reword(String template) {
    PlannedCall read = PlannedCall.read(template);
    Optional<Move> reading = view.need("I'll read the template as it is now.", read);
    String old = view.json(read).path("subject").asText();
    String subject = view.request().first("[\"“](.+)[\"”]").orElse(shorter(old));
    if (reading.isPresent() || subject.equals(old)) {
      return reading.orElse(Move.say("I cannot improve on that subject. Give me one in quotes."));
    }
    PlannedCall update =
        PlannedCall.to("update_template").with("template", template).with("subject", subject);
    PlannedCall preview = PlannedCall.to("preview_template").with("template", template);
    return view.need("", update)
        .or(() -> view.need("", preview))
        .orElseGet(
            () ->
                new Revision(view)
                    .changed(
                        "change",
                        "The subject of resource(%s) now reads, for example, \"%s\"."
                            .formatted(template, view.json(preview).path("subject").asText())));
  }

  /** Without its last clause, or else its last word. */
  static String shorter(String subject) {
    return Stream.of("(?:,|:| and| -) ", " ")
        .flatMap(
            gap -> PromptView.firstMatch("^(.*[^,\\s])" + gap + OUTSIDE_LIQUID, subject).stream())
        .findFirst()
        .orElse(subject);
  }
}
