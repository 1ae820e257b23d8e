package dev.pleat.marketing.opportunity;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.opportunity.Opportunity.Status;
import dev.pleat.marketing.shop.CompactOutcomes;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tools of the {@code compass} agent. */
public record OpportunityTools(Scanner scanner, Opportunities opportunities) {
  private static final String OPPORTUNITY = "Such as opp-1";

  record Listing(Finding.@Nullable Kind kind, @Nullable Integer limit) {}

  record Nothing() {}

  record One(@JsonPropertyDescription(OPPORTUNITY) String opportunity) {}

  public List<Tool> all() {
    return List.of(
        TypedTool.of(
            "list_opportunities",
            "The opportunities found in the shop's data, best first. Read one's pointer for its evidence.",
            Listing.class,
            Traits.READS.within(Duration.ofMinutes(5)),
            (in, call) -> {
              scanner.catchUp();
              return list(in);
            }),
        TypedTool.of(
            "scan_opportunities",
            "Scans again now, taking in the latest campaign results, and lists what it finds.",
            Nothing.class,
            Traits.READS.within(Duration.ofMinutes(5)),
            (in, call) -> {
              scanner.scanNow();
              return list(new Listing(null, null));
            }),
        TypedTool.of(
            "dismiss_opportunity",
            "Hides an opportunity from every later scan. Use it only when the user asks.",
            One.class,
            Traits.WRITES,
            (in, call) -> dismiss(in.opportunity())));
  }

  /** The state behind an {@code opp-N} pointer. */
  public Optional<Resources.Resource> resource(String id) {
    return opportunities
        .find(id)
        .map(found -> new Resources.Resource(found.pointer(), Json.tree(found)));
  }

  private Outcome list(Listing in) {
    List<Opportunity> all =
        opportunities.ranked(false).stream()
            .filter(each -> in.kind() == null || each.finding().kind() == in.kind())
            .toList();
    List<Opportunity> shown =
        all.stream().limit(Math.max(1, requireNonNullElse(in.limit(), 10))).toList();
    ObjectNode json = Json.object().put("total", all.size());
    json.putArray("opportunities").addAll(shown.stream().map(OpportunityTools::brief).toList());
    json.put(
        "note",
        all.isEmpty()
            ? "Nothing stands out. More orders, or campaign history, may change that."
            : "Impact is projected extra net sales, beyond what these customers would spend anyway.");
    return CompactOutcomes.of(json)
        .pointingTo(shown.stream().map(Opportunity::pointer).toArray(Pointer[]::new));
  }

  private static ObjectNode brief(Opportunity opportunity) {
    Finding finding = opportunity.finding();
    ObjectNode json =
        Json.object()
            .put("opportunity", opportunity.pointer().reference())
            .put("kind", finding.kind().key())
            .put("title", finding.title())
            .put("status", opportunity.status() == Status.OPEN ? null : opportunity.status().key())
            .put("segment", opportunity.audience().reference())
            .put("customers", finding.customers());
    json.putObject("impact")
        .put("low", finding.impact().low())
        .put("high", finding.impact().high());
    return json;
  }

  private Outcome dismiss(String reference) {
    Opportunity dismissed = opportunities.mark(reference, Status.DISMISSED);
    return CompactOutcomes.of(
        Json.object()
            .put("opportunity", dismissed.pointer().reference())
            .put("status", dismissed.status().key()));
  }
}
