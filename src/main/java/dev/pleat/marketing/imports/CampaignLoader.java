package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.tool.Refusal;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores campaign history. A file with a customer column has a row per recipient, and any other a
 * row per campaign. Files about the same campaign add up, in any order.
 */
final class CampaignLoader implements Loader {
  private static final int MOST_HELD = 10_000;
  private static final List<Column> COUNTS =
      List.of(
          Column.RECIPIENTS,
          Column.DELIVERED,
          Column.OPENS,
          Column.CLICKS,
          Column.CONVERSIONS,
          Column.UNSUBSCRIBES,
          Column.BOUNCES);
  private static final String CAMPAIGN =
      """
      INSERT INTO past_campaigns (id, name, channel, subject, sent_at) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT (id) DO UPDATE SET name = COALESCE(excluded.name, past_campaigns.name),
        channel = COALESCE(excluded.channel, past_campaigns.channel),
        subject = COALESCE(excluded.subject, past_campaigns.subject),
        sent_at = CASE WHEN past_campaigns.sent_at < excluded.sent_at THEN past_campaigns.sent_at
          ELSE COALESCE(excluded.sent_at, past_campaigns.sent_at) END""";
  private static final String TOTALS =
      """
      UPDATE past_campaigns SET recipients = COALESCE(?, recipients), delivered = COALESCE(?, delivered),
        opens = COALESCE(?, opens), clicks = COALESCE(?, clicks), conversions = COALESCE(?, conversions),
        unsubscribes = COALESCE(?, unsubscribes), bounces = COALESCE(?, bounces),
        revenue = COALESCE(?, revenue) WHERE id = ?""";
  private static final String TOUCH =
      """
      INSERT INTO campaign_touches (campaign_id, customer_id, sent_at, opened, clicked, converted,
        unsubscribed, bounced, revenue) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
      ON CONFLICT (campaign_id, customer_id) DO UPDATE SET
        sent_at = COALESCE(excluded.sent_at, campaign_touches.sent_at),
        opened = campaign_touches.opened | excluded.opened,
        clicked = campaign_touches.clicked | excluded.clicked,
        converted = campaign_touches.converted | excluded.converted,
        unsubscribed = campaign_touches.unsubscribed | excluded.unsubscribed,
        bounced = campaign_touches.bounced | excluded.bounced,
        revenue = COALESCE(excluded.revenue, campaign_touches.revenue)""";

  private final Job job;
  private final boolean perRecipient;
  private final Map<String, Heading> stored = new HashMap<>();

  private record Heading(
      String id,
      @Nullable String name,
      @Nullable String channel,
      @Nullable String subject,
      @Nullable Long sentAt) {

    /**
     * Whether this says more than an earlier row did. Recipients' times differ; the first counts.
     */
    boolean addsTo(Heading old) {
      boolean earlier = sentAt != null && (old.sentAt == null || sentAt < old.sentAt);
      return earlier || !equals(new Heading(old.id, old.name, old.channel, old.subject, sentAt));
    }
  }

  CampaignLoader(Job job, Header header) {
    this.job = job;
    this.perRecipient = header.has(Column.CUSTOMER_ID) || header.has(Column.EMAIL);
    if (!perRecipient && !header.has(Column.DATE) && !header.has(Column.RECIPIENTS)) {
      throw Refusal.invalid(
          Advice.MAP.after(
              "A file of campaigns needs a column for date or recipients, or else one for each recipient's customer_id or email.",
              job.options()));
    }
  }

  @Override
  public boolean load(Cells row) throws SQLException {
    Heading heading = heading(row);
    Long revenue =
        Texts.isNothing(row.text(Column.REVENUE)) ? null : row.optionalMicros(Column.REVENUE);
    if (perRecipient) {
      recipient(row, heading, revenue);
    } else {
      List<@Nullable Object> values = new ArrayList<>();
      COUNTS.forEach(column -> values.add(row.count(column)));
      values.add(revenue);
      values.add(heading.id());
      store(heading);
      job.statements().update(TOTALS, values.toArray());
    }
    return true;
  }

  private Heading heading(Cells row) {
    Long sentAt = row.optionalTime();
    String name = row.optional(Column.CAMPAIGN);
    String channel = channel(row.text(Column.CHANNEL));
    String id = row.id(Column.CAMPAIGN_ID);
    if (id == null && name == null) {
      throw new BadRow("The row names no campaign.");
    }
    if (id == null) {
      // Shops use a name again, as with a weekly newsletter.
      id = perRecipient ? name : name + "/" + sentAt + "/" + channel;
    }
    String variant = row.text(Column.VARIANT);
    if (!variant.isEmpty()) {
      name = requireNonNullElse(name, id) + " (" + variant + ")";
      id += "/" + variant;
    }
    return new Heading(
        Texts.key(requireNonNull(id)), name, channel, row.optional(Column.SUBJECT), sentAt);
  }

  /** One spelling for each channel, as campaigns are compared within it: In-App is in_app. */
  private static @Nullable String channel(String text) {
    String name =
        Person.attributeName(
            Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT));
    return name.isEmpty() ? null : name;
  }

  private void recipient(Cells row, Heading heading, @Nullable Long revenue) throws SQLException {
    Long customer = job.identities().resolve(row.customerId(), row.email());
    if (customer == null) {
      throw new BadRow("The row has no customer id or email address.");
    }
    store(heading);
    boolean clicked = row.happened(Column.CLICKS);
    Permission status = Permission.ofStatus(row.text(Column.UNSUBSCRIBES));
    boolean left =
        status == null ? row.happened(Column.UNSUBSCRIBES) : status == Permission.WITHDRAWN;
    job.journal().save(Unit.TOUCH, customer, heading.id());
    job.statements()
        .later(
            TOUCH,
            heading.id(),
            customer,
            heading.sentAt(),
            clicked || row.happened(Column.OPENS) ? 1 : 0,
            clicked ? 1 : 0,
            row.happened(Column.CONVERSIONS) || (revenue != null && revenue > 0) ? 1 : 0,
            left ? 1 : 0,
            row.happened(Column.BOUNCES) ? 1 : 0,
            revenue);
    if (left) {
      Channel channel = Channel.find(String.valueOf(heading.channel())).orElse(Channel.EMAIL);
      job.journal().optOut(customer, channel, job.shop().clock().instant());
    }
  }

  private void store(Heading heading) throws SQLException {
    Heading old = stored.get(heading.id());
    if (old == null || heading.addsTo(old)) {
      job.journal().save(Unit.CAMPAIGN, heading.id());
      job.statements()
          .update(
              CAMPAIGN,
              heading.id(),
              heading.name(),
              heading.channel(),
              heading.subject(),
              heading.sentAt());
      if (stored.size() == MOST_HELD) {
        stored.clear();
      }
      stored.put(heading.id(), heading);
    }
  }
}
