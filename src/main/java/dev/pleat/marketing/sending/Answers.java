package dev.pleat.marketing.sending;

import dev.pleat.marketing.sending.Handover.Result;
import dev.pleat.marketing.shop.CampaignHistory;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Records a provider's answers to one batch of one campaign, inside {@link Ledger#write}.
 *
 * <p>A refusal may be about the message or about the sender, and only what happens to other
 * messages tells which. So a refused message is held in the queue. It fails once the provider takes
 * a later one, and a run of refusals pauses the campaign.
 */
final class Answers {
  static final Duration FIRST_WAIT = Duration.ofMinutes(1);

  private static final Duration LONGEST_WAIT = Duration.ofHours(4);
  private static final Duration AFTER_REFUSAL = Duration.ofSeconds(10);
  private static final int MOST_ATTEMPTS = 12;
  private static final int MOST_REFUSALS = 3;

  /** This many bad answers with no good one are taken to be about the sender. */
  private static final int RUN = 5;

  private static final String IN_LANE = "campaign = ? AND lane = ?";
  private static final String HELD = IN_LANE + " AND held = 1 AND status = 'queued'";

  private final Sql sql;
  private final String campaign;
  private final Channel channel;
  private final Instant now;

  /** What a provider said to one message. */
  record Answer(Queued message, String address, Handover handover) {
    boolean is(Result result) {
      return handover.result() == result;
    }

    /**
     * A misconfigured server calls every mailbox unknown, so a run of these is not yet believed.
     */
    boolean isFirstBounce() {
      return is(Result.BOUNCED) && message.refusals() == 0;
    }
  }

  Answers(Sql sql, String campaign, Channel channel, Instant now) {
    this.sql = sql;
    this.campaign = campaign;
    this.channel = channel;
    this.now = now;
  }

  void record(List<Answer> batch) throws SQLException {
    boolean accepted = batch.stream().anyMatch(answer -> answer.is(Result.ACCEPTED));
    if (accepted) {
      failHeld(0);
    }
    boolean doubtBounces = !accepted && batch.stream().filter(Answer::isFirstBounce).count() >= RUN;
    List<Answer> refused = new ArrayList<>();
    for (Answer answer : batch) {
      if (answer.is(Result.DEFERRED) && answer.message().attempts() + 1 < MOST_ATTEMPTS) {
        retryLater(answer);
      } else if (answer.handover().status() == Status.FAILED
          || (doubtBounces && answer.is(Result.BOUNCED))) {
        hold(answer);
        refused.add(answer);
      } else {
        settle(answer);
      }
      withdrawIfUnwanted(answer.message());
    }
    if (!refused.isEmpty()) {
      weighRefusals(refused, accepted);
    }
    List<Answer> unconfirmed = batch.stream().filter(answer -> answer.is(Result.UNKNOWN)).toList();
    if (!accepted && unconfirmed.size() >= RUN) {
      Brake.pause(
          sql,
          campaign,
          "The provider is not confirming its messages. Those that it may have are not sent again, and the rest are still queued. "
              + unconfirmed.get(0).handover().detail());
    }
    Brake.checkOutcomes(sql, campaign, channel);
  }

  private void retryLater(Answer answer) throws SQLException {
    Duration doubled = FIRST_WAIT.multipliedBy(1L << answer.message().attempts());
    Duration wait = Collections.min(List.of(doubled, LONGEST_WAIT));
    Ledger.postpone(sql, answer.message().id(), answer.handover().detail(), now.plus(wait));
  }

  private void hold(Answer answer) throws SQLException {
    String id = answer.message().id();
    Ledger.postpone(sql, id, answer.handover().detail(), now.plus(AFTER_REFUSAL));
    sql.update("UPDATE messages SET held = 1, refusals = refusals + 1 WHERE id = ?", id);
  }

  private void settle(Answer answer) throws SQLException {
    Queued message = answer.message();
    Handover handover = answer.handover();
    // An answer that comes after the claim was given up for lost is still the truth.
    for (Status seen : List.of(Status.SENDING, Status.UNKNOWN)) {
      Ledger.settle(sql, message.id(), seen, handover.status(), handover.detail(), now);
    }
    if (!answer.is(Result.UNKNOWN)) {
      message.recordAsSent(sql, now);
    }
    if (handover.status() == Status.BOUNCED) {
      String reason = answer.is(Result.OPTED_OUT) ? Suppressions.STOP : Suppressions.BOUNCED;
      Suppressions.add(sql, channel, answer.address(), reason, now);
      CampaignHistory.responded(
          sql,
          message.slot().mailing(channel),
          message.slot().customer(),
          CampaignHistory.Response.BOUNCED);
    }
  }

  /** The campaign may have been cancelled or narrowed while the provider had the message. */
  private void withdrawIfUnwanted(Queued message) throws SQLException {
    Slot slot = message.slot();
    String query =
        "SELECT 1 FROM journey_entries WHERE campaign = ? AND customer = ? AND entry = ? AND state IN ('cancelled', 'left_out')";
    if (sql.number(query, campaign, slot.customer(), slot.entry()) == 1) {
      Ledger.settle(sql, message.id(), Status.QUEUED, Status.CANCELLED, null, now);
    }
  }

  private void weighRefusals(List<Answer> refused, boolean accepted) throws SQLException {
    long held = sql.number("SELECT COUNT(*) FROM messages WHERE " + HELD, campaign, channel.key());
    boolean general =
        held >= RUN || refused.stream().anyMatch(answer -> answer.is(Result.SENDER_REFUSED));
    if (accepted || !general || areTheOnlyOnesRefused(refused)) {
      failHeld(MOST_REFUSALS);
    } else {
      Brake.pause(
          sql,
          campaign,
          "The provider is refusing its messages. Those that it refused are still queued, with the rest. It said: "
              + refused.get(0).handover().detail());
    }
  }

  /** Without this, a few messages that can never go would pause the campaign at every resume. */
  private boolean areTheOnlyOnesRefused(List<Answer> refused) throws SQLException {
    String sent = "SELECT 1 FROM messages WHERE " + IN_LANE + " AND status = 'sent' LIMIT 1";
    return refused.stream().allMatch(answer -> answer.message().refusals() + 1 >= MOST_REFUSALS)
        && sql.number(sent, campaign, channel.key()) == 1;
  }

  private void failHeld(int fewestRefusals) throws SQLException {
    sql.update(
        "UPDATE messages SET status = 'failed', held = 0, news = 1, sent_at = ?, settled_at = ? WHERE refusals >= ? AND "
            + HELD,
        now.getEpochSecond(),
        now.getEpochSecond(),
        fewestRefusals,
        campaign,
        channel.key());
  }
}
