package dev.pleat.marketing.sending;

import dev.pleat.marketing.sending.Report.Kind;
import dev.pleat.marketing.shop.CampaignHistory.Response;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Records providers' reports. They come late, twice and out of order, so each may be repeated. */
@Singleton
public record Reports(Shop shop) {
  private static final Duration LONGEST_DELAY = Duration.ofDays(3);

  void record(List<Report> reports) {
    Instant now = shop.clock().instant();
    Ledger.change(
        shop,
        sql -> {
          for (Report report : reports) {
            if (report.address().isBlank()) {
              throw Refusal.invalid("A report names no recipient.");
            }
            noteAddress(sql, report, now);
            Optional<Sent> message = subject(sql, report, now);
            if (message.isPresent() && !message.get().isTest()) {
              noteMessage(sql, report, message.get(), now);
            }
          }
        });
  }

  private static void noteAddress(Sql sql, Report report, Instant now) throws SQLException {
    Channel channel = report.channel();
    String address = report.address();
    switch (report.kind()) {
      case BOUNCED -> Suppressions.add(sql, channel, address, Suppressions.BOUNCED, now);
      case COMPLAINED -> Suppressions.add(sql, channel, address, Suppressions.COMPLAINED, now);
      case UNSUBSCRIBED -> Suppressions.add(sql, channel, address, Suppressions.UNSUBSCRIBED, now);
      case STOPPED -> Suppressions.add(sql, channel, address, Suppressions.STOP, now);
      case STARTED -> Suppressions.restart(sql, address);
      case DELIVERED, UNDELIVERED -> {}
    }
  }

  /**
   * The shop may send other mail through the same provider. So a report with no id is put down to
   * the latest message only if it is about the address itself.
   */
  private static Optional<Sent> subject(Sql sql, Report report, Instant now) throws SQLException {
    Clause toAddress = Clause.of("address = ?", report.channel().normalise(report.address()));
    if (report.message() != null) {
      return Sent.find(sql, toAddress.then("AND id = ?", report.message()));
    }
    if (report.kind() == Kind.DELIVERED || report.kind() == Kind.UNDELIVERED) {
      return Optional.empty();
    }
    return Sent.find(
        sql,
        toAddress.then(
            "AND lane <> 'local' AND sent_at > ? ORDER BY sent_at DESC",
            now.minus(LONGEST_DELAY).getEpochSecond()));
  }

  private static void noteMessage(Sql sql, Report report, Sent message, Instant now)
      throws SQLException {
    switch (report.kind()) {
      case DELIVERED -> {
        message.stamp(sql, "delivered_at", now);
        Ledger.settle(sql, message.id(), Status.UNKNOWN, Status.SENT, null, now);
      }
      case UNDELIVERED -> fail(sql, message, Status.FAILED, report.detail(), now);
      case BOUNCED -> {
        fail(sql, message, Status.BOUNCED, report.detail(), now);
        message.tellHistory(sql, Response.BOUNCED);
      }
      case COMPLAINED -> message.stamp(sql, "complained_at", now);
      case UNSUBSCRIBED, STOPPED -> {
        message.stamp(sql, "unsubscribed_at", now);
        message.tellHistory(sql, Response.UNSUBSCRIBED);
      }
      case STARTED -> {}
    }
  }

  private static void fail(Sql sql, Sent message, Status outcome, String detail, Instant now)
      throws SQLException {
    for (Status seen : List.of(Status.SENDING, Status.SENT, Status.UNKNOWN)) {
      Ledger.settle(sql, message.id(), seen, outcome, detail, now);
    }
    Brake.checkOutcomes(sql, message.slot().campaign(), message.channel());
  }
}
