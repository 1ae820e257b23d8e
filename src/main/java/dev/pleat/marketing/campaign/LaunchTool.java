package dev.pleat.marketing.campaign;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Plan;
import dev.pleat.marketing.journey.Walker;
import dev.pleat.marketing.sending.Dispatcher;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Proposal;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.util.List;

/** The only way to launch: it asks a person, and then launches exactly what they were shown. */
public final class LaunchTool extends TypedTool<CampaignTools.Named> {
  /**
   * Up to this many people's messages are queued before the answer. More are left to the
   * background.
   */
  private static final int SMALL_AUDIENCE = 5_000;

  /** Enough for a small audience, but not for the backlog of another campaign. */
  private static final int MOST_ROUNDS = 40;

  private final Campaigns campaigns;
  private final Preflight preflight;
  private final Launches launches;
  private final Walker walker;
  private final Dispatcher dispatcher;
  private final Measurement measurement;

  public LaunchTool(
      Campaigns campaigns,
      Preflight preflight,
      Launches launches,
      Walker walker,
      Dispatcher dispatcher,
      Measurement measurement) {
    super(
        "launch_campaign",
        "Shows the user the campaign and launches it if they approve. Call it without asking first: it asks. Also puts changes to a launched campaign into effect.",
        CampaignTools.Named.class,
        Traits.WRITES.withApproval().within(CampaignTools.WHOLE_AUDIENCE));
    this.campaigns = campaigns;
    this.preflight = preflight;
    this.launches = launches;
    this.walker = walker;
    this.dispatcher = dispatcher;
    this.measurement = measurement;
  }

  @Override
  protected Proposal describe(CampaignTools.Named given, Invocation call) {
    Campaign campaign = campaigns.get(given.campaign());
    Plan plan = campaigns.plan(campaign);
    Review review =
        passed(preflight.review(campaign, plan, launches.entrants(plan), call.userWords()));
    boolean again = launches.find(campaign.id()).isPresent();

    String where =
        review.delivery().entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue())
            .collect(joining("; "));
    return new Proposal(
        "%s \"%s\"? %s (%s)"
            .formatted(
                again ? "Apply the changes to" : "Launch",
                campaign.name(),
                review.whoEnters(),
                where),
        Json.tree(review));
  }

  @Override
  protected Outcome execute(CampaignTools.Named given, Invocation call) {
    Campaign campaign = campaigns.get(given.campaign());
    Plan plan = campaigns.plan(campaign);
    JsonNode approved = requireNonNullElse(call.approved(), Json.object());
    if (!approved.path("version").asText().equals(plan.version())) {
      throw Refusal.conflict(
          "Nothing was launched: the campaign changed after the user was asked. Call launch_campaign again to ask about the new version.");
    }
    List<Long> entrants = launches.entrants(plan);
    Review review = passed(preflight.reviewAgain(campaign, plan, entrants, call.userWords()));
    if (!approved.at("/audience/fingerprint").asText().equals(review.audience().fingerprint())) {
      throw Refusal.conflict(
          "Nothing was launched: who is in the audience changed after the user was asked. Call launch_campaign again to ask about the new audience.");
    }
    launches.launch(plan, campaign.name(), entrants);
    boolean busy = entrants.size() <= SMALL_AUDIENCE;
    for (int round = 0; busy && round < MOST_ROUNDS; round++) {
      busy = walker.advance();
      busy |= dispatcher.sendLocally();
    }
    CampaignResults results = measurement.progress(campaign);
    ObjectNode launched = Json.object().put("launched", campaign.pointer().reference());
    launched.put("state", results.state()).put("schedule", review.schedule());
    launched.put("recipients", review.recipients()).set("delivery", Json.tree(review.delivery()));
    launched.set("messages", Json.tree(results.messages()));
    return Outcome.json(launched)
        .pointingTo(campaign.pointer())
        .summarised(
            "Launched %s, version %s, with approval"
                .formatted(campaign.pointer().reference(), plan.version()));
  }

  private static Review passed(Review review) {
    if (!review.problems().isEmpty()) {
      throw Refusal.conflict("It cannot be launched. " + String.join(" ", review.problems()));
    }
    return review;
  }
}
