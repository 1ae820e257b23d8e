package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Field;
import dev.pleat.marketing.audience.Operator;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Renders templates for people without sending anything: one to look at, or all to check. */
@Singleton
public record Proofs(Templates templates, Segments segments, Profiles profiles, Brands brands) {
  private static final int PAGE = 500;
  private static final int FAILURES_SHOWN = 3;

  /** A message, with whom it was rendered for. */
  public record Preview(
      String template, Channel channel, String customer, @JsonUnwrapped Rendered message) {

    Preview withoutHtml() {
      return new Preview(template, channel, customer, message.withoutHtml());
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
    return example(template, audience)
        .or(() -> best(audience))
        .orElseThrow(() -> Refusal.notFound("There is no customer there to preview it for."));
  }

  /** The best customer of an audience whom this template would reach. */
  public Optional<Profile> example(Template template, Condition audience) {
    return best(reached(template, audience));
  }

  private Optional<Profile> best(Condition audience) {
    return profiles.of(segments.best(audience, 0, 1)).stream().findFirst();
  }

  public Preview preview(Template template, Profile customer) {
    Rendered message = templates.composer(template).compose(customer, MessageLinks.PREVIEW);
    return new Preview(template.id(), template.channel(), label(customer), message);
  }

  /**
   * Renders a template for each member of an audience whom its channel reaches.
   *
   * @param userWords what the user has said, which vouches for the links and codes in it
   */
  public Validation validate(Template template, Condition audience, List<String> userWords) {
    Composer composer = templates.composer(template);
    var provenance = new Provenance(brands.current(), userWords);
    provenance.readSource(template);
    List<Long> members = segments.members(reached(template, audience), 0, Integer.MAX_VALUE);
    Map<String, Long> blanks = new TreeMap<>();
    Map<Integer, Long> parts = new TreeMap<>();
    List<String> failures = new ArrayList<>();
    long failed = 0;
    for (int from = 0; from < members.size(); from += PAGE) {
      for (Profile each :
          profiles.of(members.subList(from, Math.min(from + PAGE, members.size())))) {
        try {
          Rendered message = composer.compose(each, MessageLinks.PREVIEW);
          composer.blanks().forEach(blank -> blanks.merge(blank, 1L, Long::sum));
          Optional.ofNullable(message.smsParts()).ifPresent(n -> parts.merge(n, 1L, Long::sum));
          message.links().forEach(provenance::readLink);
        } catch (Refusal refusal) {
          if (failed++ < FAILURES_SHOWN) {
            failures.add(label(each) + ": " + refusal.getMessage());
          }
        }
      }
    }
    return new Validation(
        template.id(),
        members.size() - failed,
        failed,
        failures,
        blanks,
        parts,
        provenance.unvouched());
  }

  private static Condition reached(Template template, Condition audience) {
    return Condition.all(
        audience, Condition.where(Field.REACHABLE, Operator.IS, template.channel().key()));
  }

  private static String label(Profile customer) {
    return requireNonNullElse(customer.customerId(), Objects.toString(customer.email(), ""));
  }
}
