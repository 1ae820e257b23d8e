package dev.pleat.marketing.journey;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.sending.Ledger;
import dev.pleat.marketing.sending.Slot;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes one batch of people as far along a journey as they can go now, in one transaction. */
final class Walk {
  private static final Set<Field> ABOUT_BUYING =
      Set.of(
          Field.ORDERS,
          Field.NET_SPEND,
          Field.DAYS_SINCE_LAST_PURCHASE,
          Field.DAYS_OVERDUE,
          Field.PRODUCT);

  private final Sql sql;
  private final LaunchedCampaign launched;
  private final StepGraph graph;
  private final ShopStatus shop;
  private final Instant now;
  private final Map<String, Set<Long>> meeting;

  /**
   * @param meeting for each split step, the people of the batch who meet its condition
   */
  Walk(
      Sql sql,
      LaunchedCampaign launched,
      ShopStatus shop,
      Instant now,
      Map<String, Set<Long>> meeting) {
    this.sql = sql;
    this.launched = launched;
    this.graph = launched.plan().journey().graph();
    this.shop = shop;
    this.now = now;
    this.meeting = meeting;
  }

  /** Where the person comes to rest. */
  Enrolment from(Enrolment start) throws SQLException {
    if (launched.plan().journey().exitOnPurchase() && hasBoughtAndLeft(start)) {
      return start.staying(Enrolment.State.EXITED, null);
    }
    Enrolment entry = start;
    String step;
    do {
      step = entry.slot().step();
      entry = take(graph.step(step), entry);
    } while (!entry.slot().step().equals(step));
    return entry;
  }

  /** Someone whose message is in a provider's hands stays until it has its outcome. */
  private boolean hasBoughtAndLeft(Enrolment entry) throws SQLException {
    if (!happened(entry, Step.Wait.PURCHASE, entry.enteredAt(), now)) {
      return false;
    }
    Ledger.withdraw(sql, entry.slot(), "bought first", now);
    return Ledger.progress(sql, entry.slot()).map(sent -> sent.settled().isPresent()).orElse(true);
  }

  private Enrolment take(Step step, Enrolment entry) throws SQLException {
    String name = entry.slot().step();
    if (step instanceof Step.Send || step instanceof Step.Test) {
      return send(step, entry);
    } else if (step instanceof Step.Delay delay) {
      Instant end = entry.since().plus(delay.duration().length());
      return now.isBefore(end)
          ? entry.staying(Enrolment.State.ACTIVE, end)
          : entry.having(end).to(graph.after(name), end);
    } else if (step instanceof Step.Wait wait) {
      return await(wait, entry);
    } else if (step instanceof Step.Experiment test) {
      String draw = launched.campaign() + "/" + name;
      boolean first = Lottery.picks(draw, entry.slot().customer(), test.percent());
      return fork(entry, first ? "a" : "b", entry.since());
    }
    return split(entry);
  }

  private Enrolment send(Step step, Enrolment entry) throws SQLException {
    Optional<Ledger.Progress> progress = Ledger.progress(sql, entry.slot());
    if (progress.isEmpty()) {
      if (launched.plan().journey().exitOnPurchase() && !ordersCover(entry.waitedUntil())) {
        return entry.staying(Enrolment.State.AWAITING_ORDERS, null);
      }
      Optional<Template> chosen = choose(step, entry.slot());
      if (chosen.isEmpty()) {
        return entry.staying(Enrolment.State.ACTIVE, null);
      }
      Template template = chosen.get();
      boolean real = launched.plan().realChannels().contains(template.channel());
      Ledger.queue(sql, entry.slot(), template, real, now);
    }
    return progress
        .flatMap(Ledger.Progress::settled)
        .map(at -> entry.to(graph.after(entry.slot().step()), at))
        .orElse(entry.staying(Enrolment.State.ACTIVE, null));
  }

  /** Empty for someone who waits for a test's winner. */
  private Optional<Template> choose(Step step, Slot slot) throws SQLException {
    if (step instanceof Step.Test test) {
      return new VariantTest(sql, launched, slot.step(), test)
          .templateFor(slot.customer(), now)
          .map(launched.plan()::template);
    }
    return Optional.of(firstThatReaches(step, slot.customer()));
  }

  /** If none does, the first, so that the ledger records why the person got nothing. */
  private Template firstThatReaches(Step send, long customer) throws SQLException {
    List<Template> choices = send.templates().stream().map(launched.plan()::template).toList();
    for (Template choice : choices) {
      if (Consent.reach(sql, customer, choice.channel()).reachable()) {
        return choice;
      }
    }
    return choices.get(0);
  }

  private Enrolment await(Step.Wait wait, Enrolment entry) throws SQLException {
    Instant deadline = entry.since().plus(wait.timeout().length());
    Instant soFar = now.isBefore(deadline) ? now : deadline;
    if (happened(entry, wait.until(), entry.since(), soFar)) {
      return fork(entry.having(soFar), "yes", soFar);
    }
    if (now.isBefore(deadline)) {
      return entry.staying(Enrolment.State.ACTIVE, deadline);
    }
    if (CustomerEvents.isPurchase(wait.until())) {
      if (!ordersCover(deadline)) {
        return entry.staying(Enrolment.State.AWAITING_ORDERS, null);
      }
      // Orders come late, and by then the person may have bought after all.
      if (happened(entry, wait.until(), entry.since(), now)) {
        return fork(entry.having(deadline), "yes", now);
      }
    }
    return fork(entry.having(deadline), "no", now);
  }

  private Enrolment split(Enrolment entry) throws SQLException {
    String name = entry.slot().step();
    boolean aboutBuying =
        requireNonNull(launched.plan().splits().get(name))
            .rules()
            .anyMatch(rule -> ABOUT_BUYING.contains(rule.field()));
    if (aboutBuying && !ordersCover(entry.waitedUntil())) {
      return entry.staying(Enrolment.State.AWAITING_ORDERS, null);
    }
    boolean meets = requireNonNull(meeting.get(name)).contains(entry.slot().customer());
    return fork(entry, meets ? "yes" : "no", now);
  }

  private Enrolment fork(Enrolment entry, String branch, Instant at) {
    return entry.taking(branch).to(graph.into(entry.slot().step(), branch), at);
  }

  private boolean happened(Enrolment entry, String what, Instant from, Instant to)
      throws SQLException {
    boolean click = what.equalsIgnoreCase(Step.Wait.CLICK);
    if (click || what.equalsIgnoreCase(Step.Wait.OPEN)) {
      return Ledger.response(sql, entry.slot(), click).filter(at -> !at.isAfter(to)).isPresent();
    }
    return launched.had(
        sql,
        shop.zone(),
        entry.slot().customer(),
        what,
        entry.enteredAt(),
        countsFrom(entry, what, from),
        to);
  }

  /** People enter up to a minute after their event, and may have bought in that minute. */
  private Instant countsFrom(Enrolment entry, String what, Instant from) {
    boolean sinceTheEvent =
        from.equals(entry.enteredAt())
            && entry.occasion().isBefore(from)
            && launched.plan().journey().start() instanceof Start.OnEvent
            && !launched.mayStartOn(what);
    return sinceTheEvent ? entry.occasion().plusSeconds(1) : from;
  }

  private boolean ordersCover(@Nullable Instant moment) throws SQLException {
    return moment == null || launched.knowsPurchasesBy(sql, shop, moment);
  }
}
