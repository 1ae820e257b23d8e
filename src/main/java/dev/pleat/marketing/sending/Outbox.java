package dev.pleat.marketing.sending;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pleat.json.Json;
import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Clause;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Page;
import dev.pleat.thread.Pointer;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The ledger as people read it. */
@Singleton
public record Outbox(Database database, Links links) {
  private static final int INBOX_SIZE = 50;

  /**
   * One message.
   *
   * @param campaign absent for a test
   * @param customer the shop's id for them
   * @param content absent until it has been claimed
   */
  public record Item(
      String id,
      @Nullable String campaign,
      String step,
      String template,
      Channel channel,
      @Nullable String customer,
      @Nullable String to,
      Status status,
      @Nullable String detail,
      @JsonUnwrapped @Nullable Rendered content,
      @Nullable Instant sentAt,
      @Nullable Instant openedAt,
      @Nullable Instant clickedAt,
      @Nullable Instant deliveredAt) {}

  /**
   * One in-app message.
   *
   * @param openUrl to fetch when it is shown
   * @param unsubscribeUrl to post to when the person wants no more
   */
  public record Notice(
      String id,
      @Nullable String title,
      String body,
      @Nullable Instant sentAt,
      boolean opened,
      String openUrl,
      String unsubscribeUrl) {}

  /**
   * A customer's newest in-app messages.
   *
   * @param url where their own app can read them, with no sign-in
   */
  public record Inbox(List<Notice> items, String url) {}

  /**
   * The newest first.
   *
   * @param status one status, or {@code all}; without it, every message that was rendered to go out
   * @param recipient part of an address or a name, or a customer's id; empty for anybody
   */
  public Page<Item> list(
      @Nullable String campaign, @Nullable String status, String recipient, Paging paging) {
    Clause byStatus =
        status == null
            ? Clause.of("WHERE m.sent_at IS NOT NULL")
            : status.equals("all")
                ? Clause.of("WHERE TRUE")
                : Clause.of("WHERE m.status = ?", Status.of(status).key());
    Clause byCampaign =
        campaign == null ? byStatus : byStatus.then("AND m.campaign = ?", Pointer.idOf(campaign));
    Clause where = recipient.isBlank() ? byCampaign : byCampaign.then(sentTo(recipient.strip()));
    return database.read(
        sql ->
            new Page<>(
                items(sql, where, paging),
                where.between("SELECT COUNT(*) FROM messages m ", "").number(sql)));
  }

  /** A message that was never rendered has no address, so its customer's are searched too. */
  private static Clause sentTo(String recipient) {
    String part = Clause.containing(recipient.toLowerCase(Locale.ROOT));
    return Clause.of(
        """
        AND (m.address LIKE ? ESCAPE '!' OR m.customer IN (
          SELECT id FROM customers WHERE external_id = ? OR email LIKE ? ESCAPE '!' OR phone LIKE ? ESCAPE '!'
            OR LOWER(COALESCE(first_name, '') || ' ' || COALESCE(last_name, '')) LIKE LOWER(?) ESCAPE '!'))""",
        part,
        recipient,
        part,
        part,
        Clause.containing(recipient));
  }

  Inbox inbox(long customer) {
    Clause where =
        Clause.of(
            "WHERE m.customer = ? AND m.channel = 'in_app' AND m.status = 'sent' AND m.content IS NOT NULL",
            customer);
    List<Item> items = database.read(sql -> items(sql, where, new Paging(0, INBOX_SIZE)));
    return new Inbox(
        items.stream().map(this::notice).toList(),
        links.url(Links.Purpose.INBOX, Long.toString(customer)));
  }

  private Notice notice(Item item) {
    Rendered content = requireNonNull(item.content());
    return new Notice(
        item.id(),
        content.subject(),
        content.text(),
        item.sentAt(),
        item.openedAt() != null,
        links.url(Links.Purpose.OPEN, item.id()),
        links.url(Links.Purpose.UNSUBSCRIBE, item.id()));
  }

  private static List<Item> items(Sql sql, Clause where, Paging paging) throws SQLException {
    return where
        .between(
            "SELECT m.*, c.external_id FROM messages m LEFT JOIN customers c ON c.id = m.customer ",
            "")
        .then(
            "ORDER BY m.queued_at DESC, m.id DESC LIMIT ? OFFSET ?",
            paging.limit(),
            paging.offset())
        .rows(sql, Outbox::item);
  }

  private static Item item(ResultSet row) throws SQLException {
    String content = row.getString("content");
    return new Item(
        row.getString("id"),
        row.getString("campaign"),
        row.getString("step"),
        row.getString("template"),
        Channel.of(row.getString("channel")),
        row.getString("external_id"),
        row.getString("address"),
        Status.of(row.getString("status")),
        row.getString("detail"),
        content == null ? null : Json.read(content, Rendered.class),
        Ledger.instant(row, "sent_at"),
        Ledger.instant(row, "opened_at"),
        Ledger.instant(row, "clicked_at"),
        Ledger.instant(row, "delivered_at"));
  }
}
