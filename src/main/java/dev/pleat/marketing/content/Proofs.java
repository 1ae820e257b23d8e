package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders templates for people without sending anything: one to look at, or all to check. */
@Singleton
public record Proofs(Templates templates, Segments segments, Profiles profiles, Brands brands) {
  /** Outside a campaign, a person's latest event stands for the one that would start it. */
  public static final Rehearsal ANY_EVENT = new Rehearsal(Optional.of(Clause.of("TRUE")), false);

  private static final int PAGE = 500;
  private static final int FAILURES_SHOWN = 3;
  private static final int CANDIDATES = 50;

  /**
   * How to stand in for an event that has yet to happen.
   *
   * @param event picks the events {@code x} that would start the journey; empty if none does
   * @param replay whether to show a cart as it was at that event
   */
  public record Rehearsal(Optional<Clause> event, boolean replay) {
    public static final Rehearsal NO_EVENT = new Rehearsal(Optional.empty(), false);

    private Trigger latest(Sql sql, long customer) throws SQLException {
      if (event.isEmpty()) {
        return Trigger.NONE;
      }
      List<Long> latest =
          Clause.of("SELECT id FROM customer_events x WHERE customer_id = ? AND", customer)
              .then(event.get())
              .then("ORDER BY occurred_at DESC, id DESC LIMIT 1")
              .rows(sql, row -> row.getLong(1));
      return latest.isEmpty() ? Trigger.NONE : new Trigger(latest.get(0), null, replay);
    }
  }

  /**
   * A message, with whom it was rendered for.
   *
   * @param note what in it is made up
   */
  public record Preview(
      String template,
      Channel channel,
      String customer,
      @Nullable String note,
      @JsonUnwrapped Rendered message) {
    Preview withoutHtml() {
      return new Preview(template, channel, customer, note, message.withoutHtml());
    }
  }

  /** The customer who is named, else the best one in the segment or in the shop. */
  public Profile choose(Template template, @Nullable String customer, @Nullable String segment) {
    if (customer != null) {
      return profiles
          .named(customer)
          .orElseThrow(
              () ->
                  Refusal.notFound(
                      "No customer has the id or email '%s'. Leave it out to use a member of the segment."
                          .formatted(customer)));
    }
    Condition audience = segment == null ? Condition.EVERYONE : segments.get(segment).condition();
    return example(template, audience, ANY_EVENT)
        .or(() -> best(audience, 1).findFirst())
        .orElseThrow(() -> Refusal.notFound("There is no customer there to preview it for."));
  }

  /**
   * The best customer of an audience whom this template would reach, with a cart or an event if it
   * needs one.
   */
  public Optional<Profile> example(Template template, Condition audience, Rehearsal rehearsal) {
    Condition reached = reached(template, audience);
    Composer composer = templates.composer(template);
    if (composer.needed().isEmpty()) {
      return best(reached, 1).findFirst();
    }
    Condition[] likely = composer.needed().stream().map(Proofs::mayHave).toArray(Condition[]::new);
    return best(Condition.all(reached, Condition.all(likely)), CANDIDATES)
        .filter(
            each -> composer.lacking(address(composer, List.of(each), rehearsal).get(0)).isEmpty())
        .findFirst()
        .or(() -> best(reached, 1).findFirst());
  }

  private static Condition mayHave(String activity) {
    return switch (activity) {
      case Activities.CART ->
          new Condition.Group(
              Condition.Join.ANY,
              Activities.CART_EVENTS.stream()
                  .<Condition>map(
                      name ->
                          Condition.where(Field.EVENT, Operator.IS, name)
                              .within(Activities.CART_DAYS))
                  .toList());
      case Activities.ORDER -> Condition.where(Field.ORDERS, Operator.OVER, 0);
      default -> Condition.where(Field.EVENT_COUNT, Operator.OVER, 0);
    };
  }

  private Stream<Profile> best(Condition audience, int count) {
    return profiles.of(segments.best(audience, 0, count)).stream();
  }

  /** A customer as a test shows them, with made-up values for whatever they lack. */
  public Addressee standIn(Composer composer, Profile customer) {
    return composer.completed(address(composer, List.of(customer), ANY_EVENT).get(0));
  }

  public Preview preview(Template template, Profile customer, Rehearsal rehearsal) {
    Composer composer = templates.composer(template);
    Addressee addressee = address(composer, List.of(customer), rehearsal).get(0);
    String note =
        composer
            .lacking(addressee)
            .map(
                "The %1$s is made up: this customer has none, and would not be sent the message without one."
                    ::formatted)
            .orElse(null);
    return new Preview(
        template.id(),
        template.channel(),
        label(customer),
        note,
        composer.compose(composer.completed(addressee), MessageLinks.PREVIEW));
  }

  /** Whether a template makes no sense in a journey that no event starts. */
  public boolean needsEvent(Template template) {
    return templates.composer(template).needed().contains(Activities.EVENT);
  }

  /**
   * Renders a template for each member of an audience whom its channel reaches.
   *
   * @param userWords what the user has said, which vouches for the links and codes in it
   */
  public Validation validate(
      Template template, Condition audience, Rehearsal rehearsal, List<String> userWords) {
    return validate(template, audience, rehearsal, userWords, Integer.MAX_VALUE);
  }

  /** The same, for no more than the first so many members. */
  public Validation validate(
      Template template,
      Condition audience,
      Rehearsal rehearsal,
      List<String> userWords,
      int most) {
    Composer composer = templates.composer(template);
    Brand brand = brands.current();
    var provenance = new Provenance(brand, userWords);
    provenance.readSource(template);
    List<Map<String, Object>> products =
        composer.products().stream().map(Product::variables).toList();
    List<Long> members = segments.members(reached(template, audience), 0, most);
    Map<String, Long> blanks = new TreeMap<>();
    Map<String, Long> skipped = new TreeMap<>();
    Map<Integer, Long> parts = new TreeMap<>();
    List<String> failures = new ArrayList<>();
    long rendered = 0;
    long failed = 0;
    for (int from = 0; from < members.size(); from += PAGE) {
      List<Profile> page =
          profiles.of(members.subList(from, Math.min(from + PAGE, members.size())));
      for (Addressee each : address(composer, page, rehearsal)) {
        Optional<String> lacking = composer.lacking(each);
        if (lacking.isPresent()) {
          skipped.merge(lacking.get(), 1L, Long::sum);
          continue;
        }
        try {
          Rendered message = composer.compose(each, MessageLinks.PREVIEW);
          composer.blanks().forEach(blank -> blanks.merge(blank, 1L, Long::sum));
          Optional.ofNullable(message.smsParts()).ifPresent(n -> parts.merge(n, 1L, Long::sum));
          provenance.readLinks(
              message,
              List.of(products, each.activity(), each.profile().variables(brand.website())));
          rendered++;
        } catch (Refusal refusal) {
          if (failed++ < FAILURES_SHOWN) {
            failures.add(label(each.profile()) + ": " + refusal.getMessage());
          }
        }
      }
    }
    return new Validation(
        template.id(),
        rendered,
        failed,
        failures,
        blanks,
        parts,
        provenance.unvouched(),
        skipped,
        rendered == 0 ? List.of() : composer.blocksNeverShown(),
        composer.products().stream().filter(each -> !each.available()).map(Product::name).toList());
  }

  private List<Addressee> address(Composer composer, List<Profile> people, Rehearsal rehearsal) {
    Shop shop = segments.shop();
    return shop.read(
        sql -> {
          ShopStatus status = shop.status(sql);
          List<Addressee> all = new ArrayList<>();
          for (Profile each : people) {
            Trigger trigger =
                composer.namesActivity() ? rehearsal.latest(sql, each.id()) : Trigger.NONE;
            all.add(composer.address(sql, status, each, trigger));
          }
          return all;
        });
  }

  private static Condition reached(Template template, Condition audience) {
    return Condition.all(
        audience, Condition.where(Field.REACHABLE, Operator.IS, template.channel().key()));
  }

  private static String label(Profile customer) {
    return requireNonNullElse(customer.customerId(), Objects.toString(customer.email(), ""));
  }
}
