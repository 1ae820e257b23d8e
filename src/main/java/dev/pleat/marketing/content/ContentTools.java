package dev.pleat.marketing.content;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.prediction.Rfm;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tools with which an agent writes and checks templates. */
public record ContentTools(Templates templates, Proofs proofs, Segments segments) {
  private static final String TEMPLATE = "A pointer or id such as tpl-1";
  private static final String LIQUID_NOTES =
      Bundled.text("prompts/templates.txt").strip().replace("\n", " ");

  record Nothing() {}

  record Create(
      String name,
      Channel channel,
      @JsonPropertyDescription("Liquid. The title for push and in_app; none for sms")
          @Nullable String subject,
      @JsonPropertyDescription("Liquid. HTML for email, plain text otherwise") String body,
      @JsonPropertyDescription("Such as de, if not the brand's") @Nullable String language) {}

  record Update(
      @JsonPropertyDescription(TEMPLATE) String template,
      @Nullable String name,
      @Nullable String subject,
      @Nullable String body,
      @Nullable String language) {}

  record Preview(
      @JsonPropertyDescription(TEMPLATE) String template,
      @JsonPropertyDescription("A customer's id or email") @Nullable String customer,
      @JsonPropertyDescription("Without a customer: use this segment's best")
          @Nullable String segment) {}

  record Validate(@JsonPropertyDescription(TEMPLATE) String template, String segment) {}

  public List<Tool> all() {
    return List.of(
        TypedTool.of(
            "template_variables",
            "Lists everything that a template can name (customer, cart, order, event, products), and how to lay out an email.",
            Nothing.class,
            Traits.READS,
            (none, call) ->
                Outcome.json(
                    Json.object()
                        .put("notes", LIQUID_NOTES)
                        .put("value_tiers", String.join(" ", Rfm.TIERS))
                        .set("variables", variables()))),
        TypedTool.of(
            "create_template",
            "Saves a Liquid template for one channel and returns its pointer. Sends nothing.",
            Create.class,
            Traits.WRITES,
            (given, call) ->
                saved(
                    templates.create(
                        given.name(),
                        given.channel(),
                        given.subject(),
                        given.body(),
                        given.language()),
                    "Created",
                    "")),
        TypedTool.of(
            "update_template",
            "Replaces the given parts of a template. Read it first with the resource tool.",
            Update.class,
            Traits.WRITES,
            (given, call) ->
                saved(
                    templates.update(
                        given.template(),
                        null,
                        given.name(),
                        given.subject(),
                        given.body(),
                        given.language()),
                    "Updated",
                    " A launched campaign keeps the approved wording until it is preflighted and approved again.")),
        TypedTool.of(
            "preview_template",
            "Shows a template as one customer would get it.",
            Preview.class,
            Traits.READS,
            (given, call) -> preview(given)),
        TypedTool.of(
            "validate_template",
            "Renders a template for everyone in a segment whom it would reach. Reports failures, blanks, SMS parts, and links or codes that neither the user nor the brand gave.",
            Validate.class,
            Traits.READS.within(Duration.ofMinutes(10)),
            this::validate));
  }

  /** Products have the same keys wherever they are, so they are shown once. */
  private JsonNode variables() {
    ObjectNode all = (ObjectNode) Json.tree(templates.variables());
    all.withObjectProperty("customer").putArray("recommendations").add("PRODUCT");
    Activities.NAMES.forEach(
        name -> all.withObjectProperty(name).putArray("items").add("PRODUCT, with quantity"));
    all.withObjectProperty(Activities.ORDER)
        .putArray("items")
        .add("PRODUCT, with quantity and paid");
    return all;
  }

  private Outcome preview(Preview given) {
    Template template = templates.get(given.template());
    Profile customer = proofs.choose(template, given.customer(), given.segment());
    return Outcome.json(proofs.preview(template, customer, Proofs.ANY_EVENT).withoutHtml());
  }

  private Outcome validate(Validate given, Invocation call) {
    Condition audience = segments.get(given.segment()).condition();
    Validation found =
        proofs.validate(
            templates.get(given.template()), audience, Proofs.ANY_EVENT, call.userWords());
    return found.failed() == 0 ? Outcome.json(found) : Outcome.failure(Json.write(found));
  }

  private static Outcome saved(Template template, String verb, String more) {
    String words =
        "%s %s (%s, version %d)."
            .formatted(
                verb, template.pointer().reference(), template.channel().key(), template.version());
    return Outcome.text(words + more).pointingTo(template.pointer()).summarised(words);
  }
}
