package dev.pleat.marketing.campaign;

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
    @Nullable Revenue revenue) {

  /**
   * What became of one template at one step.
   *
   * @param statuses how many messages have each status
   * @param skipped how many were skipped for each reason
   * @param scanned how many had their links fetched by a machine, which is no open or click
   * @param delivered how many the provider reported as delivered
   */
  public record Messages(
      String step,
      String template,
      String channel,
      Map<String, Long> statuses,
      Map<String, Long> skipped,
      long opened,
      long clicked,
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
   * @param experiments for each A/B step, with b as the treated group and a as the holdout
   */
  public record Revenue(
      int attributionDays,
      @Nullable LocalDate ordersThrough,
      String note,
      Lift.Group treated,
      @Nullable Lift lift,
      Map<String, Lift> experiments) {}
}
