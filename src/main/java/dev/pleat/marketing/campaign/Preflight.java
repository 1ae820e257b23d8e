package dev.pleat.marketing.campaign;

import static java.util.stream.Collectors.toSet;

import dev.pleat.marketing.audience.AudienceSize;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.content.Proofs;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Validation;
import dev.pleat.marketing.journey.Digest;
import dev.pleat.marketing.journey.LaunchedCampaign;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Lottery;
import dev.pleat.marketing.journey.Plan;
import dev.pleat.marketing.journey.Start;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.shop.Activity;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.OrderEvents;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks a campaign against its whole audience, and sends nothing. */
@Singleton
public record Preflight(
    Shop shop,
    Segments segments,
    Proofs proofs,
    Brands brands,
    Launches launches,
    Providers providers) {
  private static final int RENDERED_AGAIN = 2_000;

  /**
   * @param entrants those who would enter now
   */
  Review review(Campaign campaign, Plan plan, List<Long> entrants, List<String> userWords) {
    return review(campaign, plan, entrants, userWords, Integer.MAX_VALUE);
  }

  /**
   * Checks a plan that has passed and been approved, rendering it only for the first people. A
   * message that can no longer be rendered for someone else fails alone, when it is sent.
   */
  Review reviewAgain(Campaign campaign, Plan plan, List<Long> entrants, List<String> userWords) {
    return review(campaign, plan, entrants, userWords, RENDERED_AGAIN);
  }

  private Review review(
      Campaign campaign, Plan plan, List<Long> entrants, List<String> userWords, int mostRendered) {
    var findings = new Findings();
    Optional<LaunchedCampaign> earlier = launches.find(campaign.id());
    AudienceSize size = segments.count(plan.audience());
    long reachable = segments.count(plan.reachableAudience()).matched();
    int percent = plan.journey().holdoutPercent();
    Start start = plan.journey().start();
    List<Long> entering = start.isTriggered() ? List.of() : entrants;
    Set<Long> recipients =
        entering.stream()
            .filter(id -> !Lottery.holdsOut(campaign.id(), id, percent))
            .collect(toSet());
    long heldOut = (long) entering.size() - recipients.size();

    findings.aboutPlan(plan, earlier);
    findings.aboutPeople(
        launches.leavers(plan), Overlap.find(shop, launches, campaign.id(), recipients));
    if (earlier.isEmpty()) {
      findings.aboutStart(plan, recipients.size(), shop.clock().instant());
      findings.aboutEvents(plan.journey(), () -> shop.read(Activity::eventNames));
      findings.aboutTests(plan, recipients.size(), providers);
      findings.aboutJourney(
          plan.journey(),
          heldOut,
          shop.status(),
          shop.read(sql -> OrderEvents.areLive(sql, shop.clock().instant())));
    }
    findings.aboutSettings(plan, brands.current(), providers);
    List<Proofs.Preview> messages = proofread(plan, userWords, findings, mostRendered);

    Map<String, Long> reach = new LinkedHashMap<>();
    Map<String, String> delivery = new LinkedHashMap<>();
    for (Channel channel : plan.channels()) {
      reach.put(channel.key(), size.reachableBy(channel));
      delivery.put(channel.key(), delivery(plan, channel));
    }
    Map<String, Long> exclusions = Exclusions.ofUnreachable(segments, plan);
    if (start instanceof Start.SegmentEntry) {
      exclusions.put("already in the segment", reachable);
    } else {
      exclusions.put("entered before", reachable - entrants.size());
    }
    exclusions.put("holdout", heldOut);
    exclusions.values().removeIf(count -> count == 0);
    boolean atOnce = plan.journey().start() instanceof Start.Now;
    return new Review(
        campaign.pointer(),
        plan.version(),
        findings.problems(),
        findings.warnings(),
        new Review.Audience(
            segments.get(campaign.segment()).pointer(),
            plan.audience().describe(),
            size.matched(),
            size.netSpend().setScale(2, RoundingMode.HALF_UP),
            atOnce ? Digest.name(entrants.toString()) : ""),
        recipients.size(),
        whoEnters(plan, size.matched(), recipients.size(), entrants.size(), earlier.isPresent()),
        reach,
        exclusions,
        plan.journey().start().inWords(),
        delivery,
        plan.journey(),
        messages);
  }

  /** Who gets it and when, as the approver is asked. */
  private static String whoEnters(
      Plan plan, long members, long recipients, long eligible, boolean again) {
    Start start = plan.journey().start();
    if (start instanceof Start.Now) {
      return "It goes to %,d %s now.".formatted(recipients, again ? "more people" : "people");
    }
    String starts = "It starts: " + start.inWords() + ". ";
    if (start instanceof Start.SegmentEntry) {
      return starts
          + "Nobody gets it now, and the %,d who are already in the segment do not enter."
              .formatted(members);
    }
    return starts
        + (start instanceof Start.OnEvent
            ? "Nobody gets it now. Today %,d members could enter, if they had the event."
                .formatted(eligible)
            : "Today its audience has %,d people to send to.".formatted(recipients));
  }

  /**
   * Checks each template, and gives an example of each. Past events stand in for those that will
   * start the journey.
   */
  private List<Proofs.Preview> proofread(
      Plan plan, List<String> userWords, Findings findings, int mostRendered) {
    Condition readers = plan.audience();
    Proofs.Rehearsal rehearsal = Proofs.Rehearsal.NO_EVENT;
    if (plan.journey().start() instanceof Start.OnEvent on) {
      Condition experienced = Condition.all(readers, on.hadBy());
      if (!segments.members(Condition.all(plan.reachableAudience(), on.hadBy()), 0, 1).isEmpty()) {
        readers = experienced;
      }
      if (!on.isPurchase()) {
        rehearsal = new Proofs.Rehearsal(Optional.of(on.events(shop.database().dialect())), true);
      }
    }
    List<Proofs.Preview> messages = new ArrayList<>();
    for (Template template : plan.templates()) {
      if (rehearsal.event().isEmpty() && proofs.needsEvent(template)) {
        findings.aboutMissingEvent(template);
        continue;
      }
      Validation validation =
          proofs.validate(template, readers, rehearsal, userWords, mostRendered);
      findings.aboutContent(template, validation, plan.journey().start());
      if (validation.failed() == 0) {
        example(template, readers, rehearsal).ifPresent(messages::add);
      }
    }
    return messages;
  }

  /** Someone outside the audience stands in while it is empty, and may not suit the template. */
  private Optional<Proofs.Preview> example(
      Template template, Condition readers, Proofs.Rehearsal rehearsal) {
    try {
      return proofs
          .example(template, readers, rehearsal)
          .or(() -> proofs.example(template, Condition.EVERYONE, rehearsal))
          .map(customer -> proofs.preview(template, customer, rehearsal));
    } catch (Refusal unsuited) {
      return Optional.empty();
    }
  }

  private static String delivery(Plan plan, Channel channel) {
    if (channel == Channel.IN_APP) {
      return "in-app inbox";
    }
    return plan.realChannels().contains(channel) ? "really sent" : "local outbox only";
  }
}
