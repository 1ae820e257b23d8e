package dev.pleat.marketing.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.async.Pool;
import dev.pleat.json.Json;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Plan;
import dev.pleat.marketing.shop.DeclaredArgument;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import io.opentelemetry.sdk.resources.Resource;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tools with which an agent builds, checks, steers and measures campaigns. */
public record CampaignTools(
    Campaigns campaigns,
    Templates templates,
    Preflight preflight,
    Launches launches,
    Measurement measurement)
    implements Resources {
  static final Duration WHOLE_AUDIENCE = Duration.ofMinutes(10);

  private static final String CAMPAIGN = "A pointer or id such as cmp-1";
  private static final int LISTED = 10;

  /** The arguments of a tool that takes only a campaign. */
  public record Named(@JsonPropertyDescription(CAMPAIGN) String campaign) {}

  record Listing(@Nullable Integer offset) {}

  record Create(String name, String segment, ObjectNode journey) {}

  record Update(
      @JsonPropertyDescription(CAMPAIGN) String campaign,
      @Nullable String name,
      @Nullable String segment,
      @JsonPropertyDescription("The whole journey, as for create_campaign")
          @Nullable ObjectNode journey) {}

  record Control(@JsonPropertyDescription(CAMPAIGN) String campaign, Action action) {}

  enum Action {
    PAUSE,
    RESUME,
    CANCEL
  }

  public List<Tool> all() {
    return DeclaredArgument.in(
        "journey",
        TypedTool.of(
            "list_campaigns",
            "Lists the campaigns and templates made in Pleat, newest first.",
            Listing.class,
            Traits.READS,
            (given, call) -> list(new Paging(requireNonNullElse(given.offset(), 0), LISTED))),
        TypedTool.of(
            "create_campaign",
            "Saves a draft campaign for a segment and returns its pointer. Sends nothing. The journey is "
                + Journey.GRAMMAR,
            Create.class,
            Traits.WRITES,
            (given, call) ->
                saved(campaigns.create(given.name(), given.segment(), given.journey()), "Drafted")),
        TypedTool.of(
            "update_campaign",
            "Replaces the given parts of a campaign. A change needs a new preflight and approval.",
            Update.class,
            Traits.WRITES,
            (given, call) ->
                saved(
                    campaigns.update(
                        given.campaign(), given.name(), given.segment(), given.journey()),
                    "Updated")),
        TypedTool.of(
            "preflight_campaign",
            "Checks a campaign over its whole audience: reach, exclusions, rendering, links, codes and sender. It must pass before launch.",
            Named.class,
            Traits.READS.within(WHOLE_AUDIENCE),
            this::check),
        TypedTool.of(
            "control_campaign",
            "Pauses, resumes or cancels a launched campaign. Cancelling is final.",
            Control.class,
            Traits.WRITES,
            (given, call) -> control(given)),
        TypedTool.of(
            "campaign_results",
            "A campaign's progress, opens, clicks, test winners, revenue, and lift over its holdout with a 95% interval.",
            Named.class,
            Traits.READS.within(WHOLE_AUDIENCE),
            (given, call) -> {
              Campaign campaign = campaigns.get(given.campaign());
              return Outcome.json(measurement.results(campaign)).pointingTo(campaign.pointer());
            }));
  }

  @Override
  public Uni<Optional<Resource>> find(String id) {
    return Pool.TOOLS.run(
        () ->
            templates
                .find(id)
                .map(template -> new Resource(template.pointer(), Json.tree(template)))
                .or(
                    () ->
                        campaigns
                            .find(id)
                            .map(it -> new Resource(it.pointer(), Json.tree(campaigns.view(it))))));
  }

  private Outcome list(Paging paging) {
    Page<Campaigns.View> made = campaigns.list(paging);
    Page<Template> written = templates.list(paging);
    ObjectNode lists = Json.object().put("campaignsInAll", made.total());
    ArrayNode campaignRows = lists.putArray("campaigns");
    for (Campaigns.View each : made.items()) {
      ObjectNode row = campaignRows.addObject().put("id", each.id()).put("name", each.name());
      row.put("state", each.state()).put("needsApproval", each.needsApproval());
      row.put("segment", each.segment().id())
          .set("templates", Json.tree(each.journey().templates()));
    }
    ArrayNode templateRows = lists.put("templatesInAll", written.total()).putArray("templates");
    for (Template each : written.items()) {
      ObjectNode row = templateRows.addObject().put("id", each.id()).put("name", each.name());
      row.put("channel", each.channel().key());
    }
    return Outcome.json(lists);
  }

  private Outcome check(Named given, Invocation call) {
    Campaign campaign = campaigns.get(given.campaign());
    Plan plan = campaigns.plan(campaign);
    Review review = preflight.review(campaign, plan, launches.entrants(plan), call.userWords());
    String brief = Json.write(review.inBrief());
    return (review.problems().isEmpty() ? Outcome.text(brief) : Outcome.failure(brief))
        .pointingTo(campaign.pointer());
  }

  private Outcome control(Control given) {
    Campaign campaign = campaigns.get(given.campaign());
    switch (given.action()) {
      case PAUSE -> launches.pause(campaign.id());
      case RESUME -> launches.resume(campaign.id());
      case CANCEL -> launches.cancel(campaign.id());
    }
    String state = launches.find(campaign.id()).orElseThrow().state().key();
    return Outcome.text(campaign.pointer().reference() + " is now " + state + ".")
        .pointingTo(campaign.pointer());
  }

  private static Outcome saved(Campaign campaign, String verb) {
    String words = verb + " " + campaign.pointer().reference() + ".";
    return Outcome.text(words + " Next, run preflight_campaign.")
        .pointingTo(campaign.pointer())
        .summarised(words);
  }
}
