package dev.pleat.marketing.campaign;

import static java.util.stream.Collectors.toSet;

import dev.pleat.marketing.audience.AudienceSize;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Profile;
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

  /**
   * @param entrants those who would enter now
   */
  Review review(Campaign campaign, Plan plan, List<Long> entrants, List<String> userWords) {
    var findings = new Findings();
    Optional<LaunchedCampaign> earlier = launches.find(campaign.id());
    AudienceSize size = segments.count(plan.audience());
    long reachable = segments.count(plan.reachableAudience()).matched();
    int percent = plan.journey().holdoutPercent();
    Set<Long> recipients =
        entrants.stream()
            .filter(id -> !Lottery.holdsOut(campaign.id(), id, percent))
            .collect(toSet());
    long heldOut = (long) entrants.size() - recipients.size();

    findings.aboutPlan(plan, earlier);
    findings.aboutPeople(
        launches.leavers(plan), Overlap.find(shop, launches, campaign.id(), recipients));
    if (earlier.isEmpty()) {
      findings.aboutStart(plan, recipients.size(), shop.clock().instant());
      findings.aboutJourney(
          plan.journey(),
          heldOut,
          shop.status(),
          shop.read(sql -> OrderEvents.areLive(sql, shop.clock().instant())));
    }
    findings.aboutSettings(plan, brands.current(), providers);
    List<Proofs.Preview> messages = new ArrayList<>();
    for (Template template : plan.templates()) {
      Validation validation = proofs.validate(template, plan.audience(), userWords);
      findings.aboutContent(template, validation);
      if (validation.failed() == 0) {
        proofs
            .example(template, plan.audience())
            .or(() -> proofs.example(template, Condition.EVERYONE))
            .flatMap(customer -> preview(template, customer))
            .ifPresent(messages::add);
      }
    }

    Map<String, Long> reach = new LinkedHashMap<>();
    Map<String, String> delivery = new LinkedHashMap<>();
    for (Channel channel : plan.channels()) {
      reach.put(channel.key(), size.reachableBy(channel));
      delivery.put(channel.key(), delivery(plan, channel));
    }
    Map<String, Long> exclusions = new LinkedHashMap<>();
    exclusions.put("no address, no consent or suppressed", size.matched() - reachable);
    exclusions.put("entered before", reachable - entrants.size());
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
        reach,
        exclusions,
        plan.journey().start().inWords(),
        delivery,
        plan.journey(),
        messages);
  }

  /** Someone outside the audience stands in while it is empty, and may not suit the template. */
  private Optional<Proofs.Preview> preview(Template template, Profile customer) {
    try {
      return Optional.of(proofs.preview(template, customer));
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
