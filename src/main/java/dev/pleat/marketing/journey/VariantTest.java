package dev.pleat.marketing.journey;

import dev.pleat.json.Json;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One test step of a launched campaign, inside the caller's transaction. */
public record VariantTest(Sql sql, LaunchedCampaign launched, String step, Step.Test test) {
  private static final String THIS_STEP = " WHERE campaign = ? AND step = ?";

  /** Every test step of a campaign. */
  public static List<VariantTest> all(Sql sql, LaunchedCampaign launched) {
    return launched.plan().journey().graph().tests().entrySet().stream()
        .map(each -> new VariantTest(sql, launched, each.getKey(), each.getValue()))
        .toList();
  }

  /** The template for someone who has reached the step. Empty if they must wait for the winner. */
  Optional<String> templateFor(long customer, Instant now) throws SQLException {
    Optional<TestOutcome> decided = decided();
    if (decided.isPresent()) {
      return decided.map(TestOutcome::sent);
    }
    sql.update(
        "INSERT INTO variant_tests VALUES (?, ?, ?, NULL) ON CONFLICT (campaign, step) DO NOTHING",
        launched.campaign(),
        step,
        now.getEpochSecond());
    return Lottery.variant(launched.campaign(), step, test, customer).stream()
        .mapToObj(test.variants(step)::get)
        .findFirst();
  }

  /** Whether somebody has reached it, and it is not decided. */
  boolean isOpen() throws SQLException {
    return sql.number(
            "SELECT 1 FROM variant_tests" + THIS_STEP + " AND outcome IS NULL",
            launched.campaign(),
            step)
        == 1;
  }

  /**
   * For a test that is open, whether its whole sample has been sent, has had its time, and can be
   * counted.
   */
  boolean isDue(ShopStatus shop, Instant now) throws SQLException {
    if (now.isBefore(started().plus(test.duration().length()))) {
      return false;
    }
    Instant end = end();
    return !now.isBefore(end)
        && sql.number(
                "SELECT 1 FROM messages"
                    + THIS_STEP
                    + " AND status IN ('queued', 'sending') LIMIT 1",
                launched.campaign(),
                step)
            == 0
        && (test.measure() != Step.Test.Measure.PURCHASE
            || launched.knowsPurchasesBy(sql, shop, end));
  }

  void decide(ShopStatus shop, Instant now) throws SQLException {
    sql.update(
        "UPDATE variant_tests SET outcome = ?" + THIS_STEP,
        Json.write(TestOutcome.decide(test.measure(), count(shop, now))),
        launched.campaign(),
        step);
  }

  /** The outcome as it was decided, or else the counts so far. */
  public TestOutcome outcome(ShopStatus shop, Instant now) throws SQLException {
    Optional<TestOutcome> decided = decided();
    TestOutcome outcome =
        decided.isPresent()
            ? decided.get()
            : new TestOutcome(test.measure(), count(shop, now), null, null, progress(shop, now));
    boolean untracked =
        test.measure() != Step.Test.Measure.PURCHASE
            && sql.number(
                    "SELECT 1 - MAX(tracked) FROM messages"
                        + THIS_STEP
                        + " AND sent_at IS NOT NULL",
                    launched.campaign(),
                    step)
                == 1;
    return untracked
        ? outcome.noting("Its measure was not tracked, so the counts say nothing.")
        : outcome;
  }

  private String progress(ShopStatus shop, Instant now) throws SQLException {
    if (launched.state() == LaunchedCampaign.State.CANCELLED) {
      return "Cancelled before it was decided.";
    }
    if (!isOpen()) {
      return "Nobody has reached it.";
    }
    if (now.isBefore(end())) {
      return "Running until %tF %<tR (%s).".formatted(end().atZone(shop.zone()), shop.zone());
    }
    return test.measure() == Step.Test.Measure.PURCHASE
        ? "Waiting until the sample's messages have gone and its orders are imported."
        : "Waiting until the sample's messages have gone.";
  }

  private Optional<TestOutcome> decided() throws SQLException {
    return sql.first(
        "SELECT outcome FROM variant_tests" + THIS_STEP + " AND outcome IS NOT NULL",
        row -> Json.read(row.getString(1), TestOutcome.class),
        launched.campaign(),
        step);
  }

  /** Its time runs from the first message, which quiet hours may have held back. */
  private Instant end() throws SQLException {
    long firstSent =
        sql.number("SELECT MIN(sent_at) FROM messages" + THIS_STEP, launched.campaign(), step);
    return (firstSent == 0 ? started() : Instant.ofEpochSecond(firstSent))
        .plus(test.duration().length());
  }

  private Instant started() throws SQLException {
    return Instant.ofEpochSecond(
        sql.number("SELECT started_at FROM variant_tests" + THIS_STEP, launched.campaign(), step));
  }

  /** Until the test is decided, only its sample has had a message. */
  private List<TestOutcome.Variant> count(ShopStatus shop, Instant now) throws SQLException {
    record Recipient(long customer, Instant sentAt, boolean opened, boolean clicked) {}
    List<TestOutcome.Variant> variants = new ArrayList<>();
    for (String template : test.variants(step)) {
      List<Recipient> recipients =
          sql.list(
              "SELECT customer, MIN(sent_at), COUNT(opened_at), COUNT(clicked_at) FROM messages"
                  + THIS_STEP
                  + " AND template = ? AND status IN ('sent', 'outbox', 'unknown') GROUP BY customer",
              row ->
                  new Recipient(
                      row.getLong(1),
                      Instant.ofEpochSecond(row.getLong(2)),
                      row.getLong(3) > 0,
                      row.getLong(4) > 0),
              launched.campaign(),
              step,
              template);
      int responded = 0;
      for (Recipient each : recipients) {
        boolean did =
            switch (test.measure()) {
              case OPEN -> each.opened();
              case CLICK -> each.clicked();
              case PURCHASE ->
                  launched.had(
                      sql,
                      shop.zone(),
                      each.customer(),
                      Step.Wait.PURCHASE,
                      each.sentAt(),
                      each.sentAt(),
                      now);
            };
        responded += did ? 1 : 0;
      }
      variants.add(
          new TestOutcome.Variant(
              Step.Test.letter(variants.size()),
              template,
              launched.plan().template(template).subject(),
              recipients.size(),
              responded));
    }
    return variants;
  }
}
