package dev.pleat.marketing.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.content.Shelf;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.marketing.journey.Plan;
import dev.pleat.marketing.journey.Run;
import dev.pleat.marketing.journey.Runs;
import dev.pleat.marketing.journey.Step;
import dev.pleat.marketing.sending.Providers;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps campaigns, and works out what each would send if it were approved now. */
@Singleton
public final class Campaigns {
  private final Shop shop;
  private final Shelf<Campaign> shelf;
  private final Segments segments;
  private final Templates templates;
  private final Runs runs;
  private final Providers providers;

  /**
   * A campaign as people and models read it.
   *
   * @param state {@code draft}, or that of its run
   * @param needsApproval whether it differs from what was last approved
   * @param schedule its start in words
   */
  public record View(
      String id,
      String name,
      String state,
      boolean needsApproval,
      String version,
      @Nullable String approvedVersion,
      @Nullable Instant launchedAt,
      Pointer segment,
      String audience,
      List<Pointer> templates,
      List<Channel> channels,
      String schedule,
      Journey journey) {}

  public Campaigns(
      Shop shop, Segments segments, Templates templates, Runs runs, Providers providers) {
    this.shop = shop;
    this.shelf = new Shelf<>(shop.database(), "campaign", "cmp", Campaign.class);
    this.segments = segments;
    this.templates = templates;
    this.runs = runs;
    this.providers = providers;
  }

  public Campaign create(String name, String segment, ObjectNode journey) {
    Campaign draft = checked("", name, segment, Journey.read(journey, shop.zone()));
    return shelf.add(id -> new Campaign(id, draft.name(), draft.segment(), draft.journey()));
  }

  /** Replaces the parts that are given. */
  public Campaign update(
      String reference,
      @Nullable String name,
      @Nullable String segment,
      @Nullable ObjectNode journey) {
    Campaign old = shelf.get(reference);
    Journey next = journey == null ? old.journey() : Journey.read(journey, shop.zone());
    if (!next.equals(old.journey()) && runs.find(old.id()).isPresent()) {
      throw Refusal.conflict(
          "A journey cannot change once it is launched, though its templates and segment can. Cancel this campaign and create another.");
    }
    Campaign edited =
        checked(
            old.id(),
            requireNonNullElse(name, old.name()),
            requireNonNullElse(segment, old.segment()),
            next);
    return shelf.replace(old.id(), old, edited);
  }

  public Optional<Campaign> find(String reference) {
    return shelf.find(reference);
  }

  public Campaign get(String reference) {
    return shelf.get(reference);
  }

  public Page<View> list(Paging paging) {
    Page<Campaign> page = shelf.list(paging);
    return new Page<>(page.items().stream().map(this::view).toList(), page.total());
  }

  public View view(Campaign campaign) {
    Plan plan = plan(campaign);
    Optional<Run> run = runs.find(campaign.id());
    String approved = run.map(each -> each.plan().version()).orElse(null);
    return new View(
        campaign.id(),
        campaign.name(),
        run.map(each -> each.state().key()).orElse("draft"),
        !plan.version().equals(approved),
        plan.version(),
        approved,
        run.map(Run::launchedAt).orElse(null),
        segments.get(campaign.segment()).pointer(),
        plan.audience().describe(),
        plan.templates().stream().map(Template::pointer).toList(),
        plan.channels(),
        campaign.journey().start().inWords(),
        campaign.journey());
  }

  /** The campaign with its segments and templates as they are now. */
  Plan plan(Campaign campaign) {
    Map<String, Condition> splits = new TreeMap<>();
    campaign
        .journey()
        .route()
        .steps()
        .forEach(
            (name, step) -> {
              if (step instanceof Step.Split split) {
                splits.put(name, segments.expand(split.condition()));
              }
            });
    List<Template> used = campaign.journey().templates().stream().map(templates::get).toList();
    return new Plan(
        campaign.id(),
        segments.expand(segments.get(campaign.segment()).condition()),
        campaign.journey(),
        splits,
        used,
        used.stream().map(Template::channel).distinct().filter(providers::isReal).toList());
  }

  private Campaign checked(String id, String name, String segment, Journey journey) {
    var campaign = new Campaign(id, Shelf.name(name), segments.get(segment).id(), journey);
    plan(campaign);
    return campaign;
  }
}
