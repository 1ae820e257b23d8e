package dev.pleat.marketing.campaign;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.content.Proofs;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.thread.Pointer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/**
 * What a campaign would do if it were launched now: all that an approval card shows.
 *
 * @param version names the exact audience rule, content and journey
 * @param problems what stops the launch
 * @param warnings what a person should know before approving
 * @param recipients those who would enter now and are not held out
 * @param whoEnters who gets it and when, in words
 * @param reach by channel, the members whom it reaches
 * @param exclusions by reason, the members who get nothing
 * @param delivery by channel, where its messages go
 * @param messages each template, rendered for a member
 */
public record Review(
    Pointer campaign,
    String version,
    List<String> problems,
    List<String> warnings,
    Audience audience,
    long recipients,
    String whoEnters,
    Map<String, Long> reach,
    Map<String, Long> exclusions,
    String schedule,
    Map<String, String> delivery,
    Journey journey,
    List<Proofs.Preview> messages) {

  /**
   * Whom it is for.
   *
   * @param fingerprint names exactly who is in it, where they enter at once
   */
  public record Audience(
      Pointer segment, String definition, long matched, BigDecimal netSpend, String fingerprint) {}

  /** The same for a model, which wrote the journey and can preview the messages. */
  ObjectNode inBrief() {
    ObjectNode brief = Json.object().put("passed", problems.isEmpty());
    brief.setAll((ObjectNode) Json.tree(this));
    brief.withObjectProperty("audience").remove("fingerprint");
    return brief.remove(List.of("journey", "messages"));
  }
}
