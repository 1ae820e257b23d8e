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
final class Content {
  private static final String NAME = "{{ customer.first_name | default: \"friend\" }}";

  /** A place where a subject can end: outside Liquid's braces. */
  private static final String OUTSIDE_LIQUID = "(?![^{]*[}%]})";

  private final Scene scene;

  Content(Scene scene) {
    this.scene = scene;
  }

  /** The template for a channel, from the note that {@link #write} leaves. */
  static Optional<String> noted(Scene scene, String channel) {
    return Scene.firstMatch(channel + " resource\\((tpl-\\d+)", scene.note("content"));
  }

  Move write() {
    Map<String, Call> drafts = new LinkedHashMap<>();
    scene.request().messages().stream()
        .flatMap(List::stream)
        .forEach(channel -> drafts.put(channel, draft(channel)));
    return scene
        .need("Now the content.", Call.to("template_variables"))
        .or(() -> scene.need("", List.copyOf(drafts.values())))
        .orElseGet(() -> check(drafts));
  }

  private Call draft(String channel) {
    String offer = scene.request().discountCode().map(code -> "Use code " + code + ".").orElse("");
    boolean winBack = !Audience.isGiven(scene) || scene.request().says("win.?back|lapsed");
    String greeting = (winBack ? "We miss you, " : "Hello, ") + NAME;
    String brief = (Bundled.text("prompts/playbook/short.liquid").strip() + " " + offer).strip();
    String title = Audience.name(scene);
    Call create =
        Call.to("create_template")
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

  private Move check(Map<String, Call> drafts) {
    String segment = Scene.idIn("seg", scene.note("audience")).orElse("");
    List<Call> checks = new ArrayList<>();
    var written =
        new StringJoiner(
            ", ",
            "Templates: ",
            ", personalised with each person's name and recommended products.");
    drafts.forEach(
        (channel, create) -> {
          String template = Scene.idIn("tpl", scene.text(create)).orElse("");
          Call preview = Call.to("preview_template").with("template", template);
          checks.add(preview.with("segment", segment));
          if (channel.equals("email") && !scene.note("example_customer").isEmpty()) {
            checks.add(preview.with("customer", scene.note("example_customer")));
          }
          checks.add(
              Call.to("validate_template").with("template", template).with("segment", segment));
          written.add(channel + " resource(" + template + ")");
        });
    return scene
        .need("", checks)
        .orElseGet(
            () ->
                Move.to(
                    "journey",
                    "The content renders for everyone.",
                    Map.of("content", written.toString(), "example_customer", "")));
  }

  Move reword(String template) {
    Call read = Call.read(template);
    Optional<Move> reading = scene.need("I'll read the template as it is now.", read);
    String old = scene.json(read).path("subject").asText();
    String subject = scene.request().first("[\"“](.+)[\"”]").orElse(shorter(old));
    if (reading.isPresent() || subject.equals(old)) {
      return reading.orElse(Move.say("I cannot improve on that subject. Give me one in quotes."));
    }
    Call update = Call.to("update_template").with("template", template).with("subject", subject);
    Call preview = Call.to("preview_template").with("template", template);
    return scene
        .need("", update)
        .or(() -> scene.need("", preview))
        .orElseGet(
            () ->
                new Revision(scene)
                    .changed(
                        "change",
                        "The subject of resource(%s) now reads, for example, \"%s\"."
                            .formatted(template, scene.json(preview).path("subject").asText())));
  }

  /** Without its last clause, or else its last word. */
  static String shorter(String subject) {
    return Stream.of("(?:,|:| and| -) ", " ")
        .flatMap(gap -> Scene.firstMatch("^(.*[^,\\s])" + gap + OUTSIDE_LIQUID, subject).stream())
        .findFirst()
        .orElse(subject);
  }
}
