package dev.pleat.marketing.sending;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.content.Composer;
import dev.pleat.marketing.content.Proofs;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Tool;
import dev.pleat.tool.Traits;
import dev.pleat.tool.TypedTool;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends one template to a colleague, as a chosen customer would get it. */
@Singleton
public record TestSends(
    Shop shop,
    Templates templates,
    Proofs proofs,
    Brands brands,
    Providers providers,
    Links links) {

  /** What became of a test. */
  public record Receipt(String id, String to, Status status, String detail) {}

  record Arguments(
      String template,
      @JsonPropertyDescription("An address that the user typed, or a test address of the brand")
          String to,
      @JsonPropertyDescription("Render it as this customer (id or email)")
          @Nullable String customer) {}

  public Tool tool() {
    return TypedTool.of(
        "send_test",
        "Sends one test of a template. Use it only when the user asks for a test.",
        Arguments.class,
        Traits.WRITES,
        this::sendForAgent);
  }

  /**
   * A test needs no approval and holds a customer's data, so a model cannot choose where it goes.
   */
  private Outcome sendForAgent(Arguments given, Invocation call) {
    Pattern whole =
        Pattern.compile(
            "(?i)(?<![\\w.+@-])" + Pattern.quote(given.to().strip()) + "(?![\\w@-]|\\.\\w)");
    if (Stream.concat(call.userWords().stream(), brands.current().testAddresses().stream())
        .noneMatch(words -> whole.matcher(words).find())) {
      throw Refusal.invalid(
          "A test goes only to an address that the user typed, exactly as typed, or to one of the brand's test addresses. Ask the user where to send it.");
    }
    Receipt receipt = send(given.template(), given.to(), given.customer());
    return receipt.status() == Status.SENT || receipt.status() == Status.OUTBOX
        ? Outcome.json(receipt)
        : Outcome.failure(Json.write(receipt));
  }

  public Receipt send(String reference, String to, @Nullable String customer) {
    Template template = templates.get(reference);
    Channel channel = template.channel();
    String address = channel.normalise(to);
    if (!SendChecks.isValid(channel, address)) {
      throw Refusal.invalid(
          "'%s' is not an address for %s. A phone number starts with + and its country code."
              .formatted(to, channel.key()));
    }
    Brand brand = brands.current();
    boolean real = providers.isReal(channel);
    if (real && !providers.missing(channel, brand).isEmpty()) {
      throw Refusal.conflict(String.join(" ", providers.missing(channel, brand)));
    }
    Profile person = proofs.choose(template, customer, null);
    String id = UUID.randomUUID().toString();
    Composer composer = templates.composer(marked(template));
    Envelope envelope =
        links.envelope(id, address, proofs.standIn(composer, person), composer, brand);
    Ledger.change(shop, sql -> claim(sql, template, person, envelope));
    Receipt receipt = new Receipt(id, address, Status.OUTBOX, Dispatcher.KEPT);
    if (real) {
      Handover handover = providers.send(channel, envelope).join();
      receipt = new Receipt(id, address, handover.status(), handover.detail());
    }
    return settled(receipt);
  }

  private void claim(Sql sql, Template template, Profile person, Envelope envelope)
      throws SQLException {
    String channel = template.channel().key();
    String suppressed = "SELECT 1 FROM suppressions WHERE channel = ? AND address = ?";
    if (sql.number(suppressed, channel, envelope.address()) == 1) {
      throw Refusal.conflict(
          envelope.address() + " has opted out or bounced. Use another address.");
    }
    Instant now = shop.clock().instant();
    sql.update(
        """
        INSERT INTO messages (id, step, customer, entry, template, channel, lane, status, queued_at, due_at)
        VALUES (?, 'test', ?, 0, ?, ?, 'test', 'queued', ?, 0)""",
        envelope.id(),
        person.id(),
        template.id(),
        channel,
        now.getEpochSecond());
    Ledger.claim(sql, envelope, false, now);
  }

  private Receipt settled(Receipt receipt) {
    Instant now = shop.clock().instant();
    Ledger.change(
        shop,
        sql ->
            Ledger.settle(
                sql, receipt.id(), Status.SENDING, receipt.status(), receipt.detail(), now));
    return receipt;
  }

  private static Template marked(Template template) {
    boolean titled = template.channel() != Channel.SMS;
    return titled
        ? template.withText("[Test] " + template.subject(), template.body())
        : template.withText(null, "[Test] " + template.body());
  }
}
