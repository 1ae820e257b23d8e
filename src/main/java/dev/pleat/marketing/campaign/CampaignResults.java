package dev.pleat.marketing.campaign;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pleat.marketing.journey.TestOutcome;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a campaign is going.
 *
 * @param pauseReason why Pleat paused it, if it did
 * @param audience how many members its audience had when it was approved
 * @param people how many entries are in each state
 * @param branches how many people took each branch of each fork
 * @param waiting how many people are at each step now
 * @param messages one for each message step and template
 * @param tests by step, how each test is going
 * @param revenue absent for a draft
 */
public record CampaignResults(
    String campaign,
    String state,
    @Nullable String pauseReason,
    @Nullable Long audience,
    Map<String, Long> people,
    Map<String, Long> branches,
    Map<String, Long> waiting,
    List<Messages> messages,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, TestOutcome> tests,
    @Nullable Revenue revenue) {

  /**
   * What became of one template at one step.
   *
   * @param statuses how many messages have each status
   * @param skipped how many were skipped for each reason
   * @param opened absent, as {@code clicked} is, where it could not have been reported
   * @param tracking why they are absent or too low
   * @param scanned how many had their links fetched by a machine, which is no open or click
   * @param delivered how many the provider reported as delivered
   */
  public record Messages(
      String step,
      String template,
      String channel,
      Map<String, Long> statuses,
      Map<String, Long> skipped,
      @Nullable Long opened,
      @Nullable Long clicked,
      @Nullable String tracking,
      long unsubscribed,
      long scanned,
      long delivered,
      long complained) {}

  /**
   * What people spent in the days after they first entered, net of refunds.
   *
   * @param note the window and the extent of the orders, in words
   * @param treated all who were not held out, whether or not a message reached them
   * @param lift absent without a holdout
   * @param experiments for each A/B step
   */
  public record Revenue(
      int attributionDays,
      @Nullable LocalDate ordersThrough,
      String note,
      Lift.Group treated,
      @Nullable Lift lift,
      Map<String, Comparison> experiments) {}

  /**
   * The branches of an A/B step, compared as {@link Lift} compares a campaign with its holdout.
   *
   * @param perPerson b's mean net spend, minus a's
   */
  public record Comparison(
      Lift.Group a,
      Lift.Group b,
      double perPerson,
      @Nullable Double low,
      @Nullable Double high,
      String verdict) {
    static Comparison of(Lift.Group a, Lift.Group b) {
      Lift lift = Lift.of(b, a);
      String verdict =
          !lift.excludesZero()
              ? lift.verdict()
              : lift.perPerson() > 0 ? "b spent more" : "a spent more";
      return new Comparison(a, b, lift.perPerson(), lift.low(), lift.high(), verdict);
    }
  }
}
