package dev.pleat.marketing.campaign;

import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.journey.LaunchedCampaign;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Lottery;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.thread.Pointer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The people whom a campaign shares with another that is under way or recent.
 *
 * @param name the other campaign's
 * @param messaged those who entered the other outside its holdout, or are about to enter it
 * @param heldOut those in the other's holdout
 */
record Overlap(String campaign, String name, long messaged, long heldOut) {
  private static final int RECENT_DAYS = Field.RECENT_CAMPAIGN_DAYS;

  /** Compares a campaign's recipients with every other launched campaign. */
  static List<Overlap> find(Shop shop, Launches launches, String campaign, Set<Long> recipients) {
    List<Overlap> overlaps = new ArrayList<>();
    String query =
        "SELECT DISTINCT campaign, campaign_name FROM approved_templates WHERE campaign <> ? ORDER BY campaign";
    for (Pointer other :
        shop.read(
            sql ->
                sql.list(
                    query, row -> new Pointer(row.getString(1), row.getString(2)), campaign))) {
      LaunchedCampaign launched = launches.find(other.id()).orElseThrow();
      Set<Long> shared = people(shop, launches, launched);
      shared.retainAll(recipients);
      int percent = launched.plan().journey().holdoutPercent();
      long heldOut =
          shared.stream().filter(id -> Lottery.holdsOut(other.id(), id, percent)).count();
      if (!shared.isEmpty()) {
        overlaps.add(new Overlap(other.id(), other.name(), shared.size() - heldOut, heldOut));
      }
    }
    return overlaps;
  }

  private static Set<Long> people(Shop shop, Launches launches, LaunchedCampaign launched) {
    int days = Math.max(RECENT_DAYS, launched.plan().journey().attributionDays());
    Instant now = shop.clock().instant();
    Clause entered =
        Clause.of(
            "SELECT customer_id FROM campaign_people WHERE campaign = ? AND (under_way = 1 OR last_at > ? OR (last_at IS NOT NULL AND first_at > ?))",
            launched.campaign(),
            now.minus(Duration.ofDays(RECENT_DAYS)).getEpochSecond(),
            now.minus(Duration.ofDays(days)).getEpochSecond());
    Set<Long> people = new HashSet<>(shop.read(sql -> entered.rows(sql, row -> row.getLong(1))));
    Instant next = launched.nextStart();
    if (next != null
        && launched.state() != LaunchedCampaign.State.CANCELLED
        && next.isBefore(now.plus(Duration.ofDays(RECENT_DAYS)))) {
      people.addAll(launches.entrants(launched.plan()));
    }
    return people;
  }

  String inWords() {
    String words =
        "It overlaps \"%s\" (%s): %,d of its recipients are in that campaign too, and would get both."
            .formatted(name, campaign, messaged);
    return heldOut == 0
        ? words
        : words
            + " Another %,d are in that campaign's holdout, so sending to them spoils its measure of lift."
                .formatted(heldOut);
  }
}
