package dev.pleat.marketing.campaign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.content.JsonTable;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.journey.Journey;
import dev.pleat.marketing.journey.LaunchedCampaign;
import dev.pleat.marketing.journey.Launches;
import dev.pleat.marketing.journey.Plan;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps campaigns, and works out what each would send if it were approved now. */
@Singleton
public final class Campaigns {
  private final Shop shop;
  private final JsonTable<Campaign> table;
  private final Segments segments;
  private final Templates templates;
  private final Launches launches;
  private final Providers providers;

  /**
   * A campaign as people and models read it.
   *
   * @param state {@code draft}, or that of its run
   * @param needsApproval whether it differs from what was last approved
   * @param audience the rule that is in force: the approved one, once it is launched
   * @param editedAudience its segment's rule, if that is not the approved one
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
      @Nullable String editedAudience,
      List<Pointer> templates,
      List<Channel> channels,
      String schedule,
      Journey journey) {}

  public Campaigns(
      Shop shop, Segments segments, Templates templates, Launches launches, Providers providers) {
    this.shop = shop;
    this.table = new JsonTable<>(shop.database(), "campaign", "cmp", Campaign.class);
    this.segments = segments;
    this.templates = templates;
    this.launches = launches;
    this.providers = providers;
  }

  public Campaign create(String name, String segment, ObjectNode journey) {
    Campaign draft = checked("", name, segment, Journey.read(journey, shop.zone()));
    return table.add(id -> new Campaign(id, draft.name(), draft.segment(), draft.journey()));
  }

  /** Replaces the parts that are given. */
  public Campaign update(
      String reference,
      @Nullable String name,
      @Nullable String segment,
      @Nullable ObjectNode journey) {
    Campaign old = table.get(reference);
    Journey next = journey == null ? old.journey() : Journey.read(journey, shop.zone());
    if (!next.equals(old.journey()) && launches.find(old.id()).isPresent()) {
      throw Refusal.conflict(
          "A journey cannot change once it is launched, though its templates and segment can. Cancel this campaign and create another.");
    }
    Campaign edited =
        checked(
            old.id(),
            requireNonNullElse(name, old.name()),
            requireNonNullElse(segment, old.segment()),
            next);
    return table.replace(old.id(), old, edited);
  }

  public Optional<Campaign> find(String reference) {
    return table.find(reference);
  }

  public Campaign get(String reference) {
    return table.get(reference);
  }

  public Page<View> list(Paging paging) {
    Page<Campaign> page = table.list(paging);
    return new Page<>(page.items().stream().map(this::view).toList(), page.total());
  }

  /** Those that are for a segment, newest first. */
  public Page<View> listFor(String segment, Paging paging) {
    String id = segments.get(segment).id();
    Page<Campaign> page =
        paging.of(table.all().stream().filter(each -> each.segment().equals(id)).toList());
    return new Page<>(page.items().stream().map(this::view).toList(), page.total());
  }

  public View view(Campaign campaign) {
    Plan plan = plan(campaign);
    Optional<LaunchedCampaign> launched = launches.find(campaign.id());
    String approved = launched.map(each -> each.plan().version()).orElse(null);
    Plan inForce = launched.map(LaunchedCampaign::plan).orElse(plan);
    String audience = inForce.audience().describe();
    String edited = plan.audience().describe();
    return new View(
        campaign.id(),
        campaign.name(),
        launched.map(each -> each.state().key()).orElse("draft"),
        !plan.version().equals(approved),
        plan.version(),
        approved,
        launched.map(LaunchedCampaign::launchedAt).orElse(null),
        segments.get(campaign.segment()).pointer(),
        audience,
        edited.equals(audience) ? null : edited,
        campaign.journey().templates().stream().map(id -> templates.get(id).pointer()).toList(),
        plan.channels(),
        campaign.journey().start().inWords(),
        campaign.journey());
  }

  /** The campaign with its segments and templates as they are now. */
  Plan plan(Campaign campaign) {
    Map<String, Condition> splits = new TreeMap<>();
    campaign
        .journey()
        .graph()
        .steps()
        .forEach(
            (name, step) -> {
              if (step instanceof Step.Split split) {
                splits.put(name, segments.expand(split.condition()).seenFrom(campaign.id()));
              }
            });
    List<Template> used = templatesOf(campaign.journey());
    return new Plan(
        campaign.id(),
        segments.expand(segments.get(campaign.segment()).condition()).seenFrom(campaign.id()),
        campaign.journey(),
        splits,
        used,
        used.stream().map(Template::channel).distinct().filter(providers::isReal).toList());
  }

  /**
   * What the steps send, in the order of first use. Each subject of a test is a template of its
   * own.
   */
  private List<Template> templatesOf(Journey journey) {
    Set<Template> used = new LinkedHashSet<>();
    journey
        .graph()
        .steps()
        .forEach(
            (name, step) -> {
              List<Template> named = step.templates().stream().map(templates::get).toList();
              used.addAll(step instanceof Step.Test test ? variants(name, test, named) : named);
            });
    return List.copyOf(used);
  }

  private static List<Template> variants(String step, Step.Test test, List<Template> named) {
    Template first = named.get(0);
    if (named.stream().anyMatch(each -> each.channel() != first.channel())) {
      throw Refusal.invalid("The templates of a test must be for one channel.");
    }
    List<String> subjects = test.subjects();
    if (subjects == null) {
      return named;
    }
    List<String> ids = test.variants(step);
    return IntStream.range(0, subjects.size())
        .mapToObj(
            i ->
                new Template(
                    ids.get(i),
                    first.name() + ", subject " + Step.Test.letter(i),
                    first.channel(),
                    subjects.get(i),
                    first.body(),
                    first.version(),
                    first.language()))
        .toList();
  }

  private Campaign checked(String id, String name, String segment, Journey journey) {
    var campaign = new Campaign(id, JsonTable.name(name), segments.get(segment).id(), journey);
    plan(campaign).templates().stream()
        .filter(each -> !journey.templates().contains(each.id()))
        .forEach(templates::check);
    return campaign;
  }
}
