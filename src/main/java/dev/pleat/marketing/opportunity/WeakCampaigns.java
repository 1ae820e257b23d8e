package dev.pleat.marketing.opportunity;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.analytics.PastCampaign;
import dev.pleat.marketing.analytics.Period;
import dev.pleat.marketing.audience.AudienceSize;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.opportunity.Finding.Impact;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.ShopStatus;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Campaigns of the last year that lost far more people at one step than the others on their
 * channel.
 */
final class WeakCampaigns implements Detector {
  private static final double WEAK = 0.6;
  private static final int FEWEST_PEERS = 2;
  private static final int MOST_FINDINGS = 3;
  private static final int SETTLING_DAYS = 3;
  private static final double FEW_ARE_EXTRA = 0.1;
  private static final double MANY_ARE_EXTRA = 0.5;

  /** A step on the way from a message to an order. */
  private enum Step {
    OPEN("the subject", "of those it reached opened it", "Send it again with a new subject line."),
    CLICK(
        "the content",
        "of those who opened it clicked",
        "Send it again with one clear link and each one's recommended products."),
    BUY("the offer", "of those it reached bought", "Send it again with a stronger offer.");

    final String part;
    final String measure;
    final String suggestion;

    Step(String part, String measure, String suggestion) {
      this.part = part;
      this.measure = measure;
      this.suggestion = suggestion;
    }

    Optional<Rate> rate(PastCampaign campaign) {
      Long passed =
          this == OPEN
              ? campaign.opens()
              : this == CLICK ? campaign.clicks() : campaign.conversions();
      Long entered = this == CLICK ? campaign.opens() : Long.valueOf(campaign.delivered());
      return passed == null || entered == null || entered < FEWEST || passed > entered
          ? Optional.empty()
          : Optional.of(new Rate(passed, entered));
    }
  }

  private record Rate(long passed, long entered) {
    double share() {
      return (double) passed / entered;
    }

    boolean clearlyBelow(double usual) {
      double error = Math.sqrt(usual * (1 - usual) / entered);
      return share() < WEAK * usual && usual - share() >= CLEAR * error;
    }
  }

  private record Weakness(
      PastCampaign campaign, Step step, Rate rate, double usual, List<PastCampaign> peers) {}

  @Override
  public List<Finding> detect(Survey survey) {
    ShopStatus status = survey.status();
    Period ever = Period.between(LocalDate.EPOCH, status.lastDay());
    LocalDate settled = survey.shop().today().minusDays(SETTLING_DAYS);
    List<PastCampaign> all =
        survey.shop().read(sql -> PastCampaign.in(sql, status, ever)).stream()
            .filter(campaign -> !sent(campaign).isAfter(settled))
            .toList();
    LocalDate latest =
        all.stream().map(WeakCampaigns::sent).max(Comparator.naturalOrder()).orElse(settled);
    LocalDate since = (latest.isBefore(status.horizon()) ? latest : status.horizon()).minusYears(1);
    return all.stream()
        .filter(campaign -> sent(campaign).isAfter(since))
        .flatMap(campaign -> weakness(campaign, all).stream())
        .sorted(Comparator.comparing((Weakness each) -> sent(each.campaign())).reversed())
        .limit(MOST_FINDINGS)
        .map(weakness -> finding(survey, weakness))
        .toList();
  }

  private static LocalDate sent(PastCampaign campaign) {
    return requireNonNullElse(campaign.sent(), LocalDate.EPOCH);
  }

  /** The first step at which a campaign fell short, as the later ones follow from it. */
  private static Optional<Weakness> weakness(PastCampaign campaign, List<PastCampaign> all) {
    List<PastCampaign> peers =
        all.stream()
            .filter(
                other ->
                    !other.id().equals(campaign.id())
                        && Objects.equals(other.channel(), campaign.channel()))
            .toList();

    for (Step step : Step.values()) {
      // Orders that merely followed a message say more about its audience and season than its
      // offer.
      Optional<Rate> rate =
          step.rate(campaign).filter(any -> step != Step.BUY || !campaign.attributed());
      OptionalDouble usual = usual(step, peers);
      if (rate.isPresent() && usual.isPresent() && rate.get().clearlyBelow(usual.getAsDouble())) {
        return Optional.of(new Weakness(campaign, step, rate.get(), usual.getAsDouble(), peers));
      }
    }
    return Optional.empty();
  }

  /** The lower median, so that one hit does not make all the others look weak. */
  private static OptionalDouble usual(Step step, List<PastCampaign> peers) {
    double[] shares =
        peers.stream()
            .flatMap(peer -> step.rate(peer).stream())
            .mapToDouble(Rate::share)
            .sorted()
            .toArray();
    return shares.length < FEWEST_PEERS
        ? OptionalDouble.empty()
        : OptionalDouble.of(shares[(shares.length - 1) / 2]);
  }

  private static Finding finding(Survey survey, Weakness weakness) {
    PastCampaign campaign = weakness.campaign();
    Condition audience =
        campaign.listed()
            ? Condition.where(Field.CAMPAIGN, Operator.IS, campaign.id())
            : Condition.where(Field.REACHABLE, Operator.IS, channelOf(campaign).key());
    AudienceSize size = survey.segments().count(audience);
    double orderValue = orderValue(survey, weakness.peers());
    double usualSales =
        campaign.delivered() * usual(Step.BUY, weakness.peers()).orElse(0) * orderValue;
    double gap = usualSales * (1 - weakness.rate().share() / weakness.usual());
    List<String> assumptions = new ArrayList<>();
    assumptions.add(
        usualSales == 0
            ? "The other campaigns have no sales to go by, so no value is put on this."
            : "A send of this size usually brings %s, and the weak step loses %s of that."
                .formatted(survey.money(usualSales), survey.money(gap)));
    assumptions.add(
        "Only %.0f%% to %.0f%% of a campaign's sales are taken to be extra: the rest would happen anyway. That range is an assumption."
            .formatted(FEW_ARE_EXTRA * 100, MANY_ARE_EXTRA * 100));
    if (!campaign.listed()) {
      assumptions.add(
          "Its recipients were not imported, so the audience is everyone on its channel.");
    }
    String evidence =
        "%s %s (%s of %s, sent %s). For other campaigns the median is %s."
            .formatted(
                Survey.percent(weakness.rate().share()),
                weakness.step().measure,
                Survey.count(weakness.rate().passed()),
                Survey.count(weakness.rate().entered()),
                campaign.sent(),
                Survey.percent(weakness.usual()));
    return new Finding(
        "campaign:" + campaign.id(),
        Finding.Kind.CAMPAIGN_IMPROVEMENT,
        "Improve %s of “%s”".formatted(weakness.step().part, campaign.name()),
        audience,
        size.matched(),
        size.reachable(),
        List.of(evidence),
        Impact.of(
            gap * FEW_ARE_EXTRA,
            gap * MANY_ARE_EXTRA,
            usualSales - gap * MANY_ARE_EXTRA,
            PastCampaign.ATTRIBUTION_DAYS),
        assumptions,
        weakness.step().suggestion);
  }

  private static Channel channelOf(PastCampaign campaign) {
    return Channel.find(String.valueOf(campaign.channel())).orElse(Channel.EMAIL);
  }

  /** What a conversion brought the other campaigns, else what a purchase usually brings. */
  private static double orderValue(Survey survey, List<PastCampaign> peers) {
    long revenue = 0;
    long conversions = 0;
    for (PastCampaign peer : peers) {
      if (peer.revenue() != null && peer.conversions() != null) {
        revenue += peer.revenue();
        conversions += peer.conversions();
      }
    }
    if (conversions > 0) {
      return Math.max(0, Survey.units(revenue)) / conversions;
    }
    return survey.row(
        Clause.of("SELECT SUM(net), SUM(orders) FROM customer_totals"),
        row -> Math.max(0, Survey.units(row.getLong(1))) / Math.max(1, row.getLong(2)));
  }
}
