package dev.pleat.marketing.campaign;

import static java.util.stream.Collectors.joining;

import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Validation;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.marketing.journey.LaunchedCampaign;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Plan;
import dev.pleat.marketing.journey.Start;
import dev.pleat.marketing.journey.Step;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.sending.Transports;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.tool.Refusal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The rules of preflight: what stops a launch, and what its approver should be told. */
final class Findings {
  private static final int EVENTS_SHOWN = 10;

  /** With fewer, only a very large difference in opens can be told from chance. */
  private static final int FEWEST_PER_VARIANT = 100;

  private final List<String> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  List<String> problems() {
    return List.copyOf(problems);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  void aboutPlan(Plan plan, Optional<LaunchedCampaign> earlier) {
    try {
      // The plan is stored with its segments written out, and must read back.
      Condition.parse(plan.audience().toJson());
      plan.splits().values().forEach(condition -> Condition.parse(condition.toJson()));
    } catch (Refusal tooLarge) {
      problems.add("With the segments that it names written out: " + tooLarge.getMessage());
    }
    earlier.ifPresent(
        launched ->
            Launches.obstacle(launched, plan)
                .ifPresentOrElse(
                    problems::add,
                    () ->
                        warnings.add(
                            "It was launched before and is %s. Approval runs it with the changes, which apply to messages not yet sent. Nobody gets a second copy."
                                .formatted(launched.state().key()))));
    earlier
        .map(LaunchedCampaign::pauseReason)
        .ifPresent(reason -> warnings.add("Pleat paused it. " + reason));
  }

  void aboutPeople(int leavers, List<Overlap> overlaps) {
    if (leavers > 0) {
      warnings.add(
          "%,d people on their way are not in the new audience, and will get nothing more."
              .formatted(leavers));
    }
    overlaps.forEach(overlap -> warnings.add(overlap.inWords()));
  }

  void aboutStart(Plan plan, long recipients, Instant now) {
    Start start = plan.journey().start();
    if (start instanceof Start.Now && recipients == 0) {
      problems.add(
          "Nobody would get it: no member has an address and consent for %s. Widen the segment, use another channel, or ask the user to import customers with their consent."
              .formatted(plan.channels().stream().map(Channel::key).collect(joining(" or "))));
    }
    if (start instanceof Start.Schedule schedule) {
      if (schedule.after(now).isEmpty()) {
        problems.add(
            "Its start has passed: it is now %s there. Give a later time with update_campaign."
                .formatted(now.atZone(schedule.zone()).toLocalDateTime().withNano(0)));
      }
      if (schedule.every() != null && plan.journey().reenterAfter() == null) {
        warnings.add("With no reenter_after, each repeat reaches only those who never entered.");
      }
    }
  }

  /**
   * @param live whether a feed reports orders as they happen
   */
  void aboutJourney(Journey journey, long heldOut, ShopStatus shop, boolean live) {
    if (journey.holdoutPercent() > 0
        && heldOut < Lift.FEWEST_PEOPLE
        && journey.start() instanceof Start.Now) {
      warnings.add("A holdout of %d will be too small to tell the lift.".formatted(heldOut));
    }
    boolean waits = journey.graph().all(Step.Delay.class).findAny().isPresent();
    boolean asks =
        (waits && journey.exitOnPurchase())
            || journey
                .graph()
                .all(Step.Wait.class)
                .anyMatch(wait -> wait.until().equalsIgnoreCase(Step.Wait.PURCHASE));
    if (asks && !live) {
      warnings.add(
          "Messages to those who didn't buy wait until later orders are imported, as no live feed reports Order Completed events. Orders are now complete through %s."
              .formatted(Objects.toString(shop.ordersCompleteTo(), "no date")));
    }
  }

  /**
   * @param names gives those of all events, which is slow
   */
  void aboutEvents(Journey journey, Supplier<List<String>> names) {
    Optional<String> trigger =
        journey.start() instanceof Start.OnEvent on && !on.isPurchase()
            ? Optional.of(on.event())
            : Optional.empty();
    List<String> awaited =
        journey
            .graph()
            .all(Step.Wait.class)
            .map(Step.Wait::until)
            .filter(
                name ->
                    Stream.of(Step.Wait.PURCHASE, Step.Wait.OPEN, Step.Wait.CLICK)
                        .noneMatch(name::equalsIgnoreCase))
            .distinct()
            .toList();
    List<String> seen = trigger.isEmpty() && awaited.isEmpty() ? List.of() : names.get();
    Predicate<String> unseen = name -> seen.stream().noneMatch(name::equalsIgnoreCase);
    String known =
        seen.isEmpty()
            ? "No events have been imported."
            : "The events seen are: "
                + seen.stream().limit(EVENTS_SHOWN).collect(joining(", "))
                + ".";
    trigger
        .filter(unseen)
        .ifPresent(
            name ->
                problems.add(
                    "The event \"%s\" has never been seen, so nobody may ever enter. %s Use one of those, or have the shop send it once."
                        .formatted(name, known)));
    awaited.stream()
        .filter(unseen)
        .forEach(
            name ->
                warnings.add(
                    "It waits for the event \"%s\", which has never been seen. %s"
                        .formatted(name, known)));
  }

  void aboutTests(Plan plan, long recipients, Providers providers) {
    plan.journey()
        .graph()
        .tests()
        .forEach(
            (step, test) -> {
              List<String> variants = test.variants(step);
              Channel channel = plan.template(variants.get(0)).channel();
              boolean measurable =
                  switch (test.measure()) {
                    case OPEN -> providers.tracks(channel);
                    case CLICK -> providers.tracks(channel) && channel == Channel.EMAIL;
                    case PURCHASE -> true;
                  };
              if (!measurable) {
                // Email that stays in the outbox is somebody trying a test out.
                (channel == Channel.EMAIL && !providers.isReal(channel) ? warnings : problems)
                    .add(
                        "The test at step %s cannot find a winner: its measure is not tracked for %s here. Measure purchase%s."
                            .formatted(
                                step,
                                channel.key(),
                                channel == Channel.EMAIL
                                    ? ", or have the operator set PLEAT_PUBLIC_URL"
                                    : ""));
              }
              long each = recipients * test.percent() / 100 / variants.size();
              if (each < FEWEST_PER_VARIANT && !plan.journey().start().isTriggered()) {
                warnings.add(
                    "The test at step %s has about %d people for each variant, which is likely too few for a winner. Everyone else would then get the first."
                        .formatted(step, each));
              }
            });
  }

  void aboutMissingEvent(Template template) {
    problems.add(
        template.id()
            + " names event, but no imported event starts this journey. Use cart or order, or start on an event.");
  }

  void aboutSettings(Plan plan, Brand brand, Providers providers) {
    plan.realChannels().forEach(channel -> problems.addAll(providers.missing(channel, brand)));
    if (plan.channels().contains(Channel.EMAIL) && providers.publicUrl().isEmpty()) {
      warnings.add("Opens and clicks are not tracked, as PLEAT_PUBLIC_URL is not set.");
    }
    String publicUrl = providers.publicUrl().orElse("");
    if (plan.realChannels().contains(Channel.EMAIL) && publicUrl.startsWith("http:")) {
      // A loopback address is somebody trying Pleat out on their own machine.
      (Transports.isLoopback(publicUrl) ? warnings : problems)
          .add(
              "One-click unsubscribe does not work over http: the operator must set PLEAT_PUBLIC_URL to an https: address.");
    }
    if (plan.realChannels().contains(Channel.EMAIL) && brand.logoUrl().startsWith("data:")) {
      warnings.add(
          "Many mail programs will not show the brand's logo, as it is a data: address. Use an https: one.");
    }
    if (!plan.realChannels().isEmpty() && brand.frequencyCap() == null) {
      warnings.add("The brand has no frequency cap.");
    }
  }

  void aboutContent(Template template, Validation found, Start start) {
    String id = template.id();
    if (found.failed() > 0) {
      problems.add(
          "%s cannot be rendered for %d people. Mend it with update_template. For %s"
              .formatted(id, found.failed(), found.failures().get(0)));
    }
    found
        .skippedWithout()
        .forEach(
            (what, count) -> {
              if (!start.isTriggered()) {
                warnings.add(
                    "%s names %s, so the %,d people who have none would not get it."
                        .formatted(id, what, count));
              } else if (found.rendered() == 0) {
                warnings.add(
                    "%s names %s, which nobody has had so far. Whoever has none will not get it."
                        .formatted(id, what));
              }
            });
    found
        .shownToNobody()
        .forEach(
            tag -> warnings.add("%s has a block that nobody would see: %s".formatted(id, tag)));
    if (!found.unavailable().isEmpty()) {
      warnings.add(
          "%s shows products that are sold out or not published: %s"
              .formatted(id, String.join(", ", found.unavailable())));
    }
    if (found.rendered() + found.failed() == 0
        && found.skippedWithout().isEmpty()
        && !start.isTriggered()) {
      warnings.add(
          "%s would reach nobody: no member is reachable by %s now."
              .formatted(id, template.channel().key()));
    }
    found
        .blanks()
        .forEach(
            (what, count) ->
                warnings.add("%s shows nothing for %s to %d people.".formatted(id, what, count)));
    if (!found.unvouched().isEmpty()) {
      warnings.add(
          "%s has links or codes that came from neither the user nor the brand: %s"
              .formatted(id, String.join(" ", found.unvouched())));
    }
    int mostParts = found.smsParts().keySet().stream().max(Integer::compare).orElse(1);
    if (mostParts > 1) {
      warnings.add("%s takes up to %d SMS parts, each one charged.".formatted(id, mostParts));
    }
    if (template.channel() == Channel.SMS && !template.body().contains("STOP")) {
      warnings.add(id + " does not tell people to reply STOP to opt out.");
    }
  }
}
