package dev.pleat.marketing.sending;

import static java.util.Objects.requireNonNull;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.content.Addressee;
import dev.pleat.marketing.content.Composer;
import dev.pleat.marketing.content.Template;
import dev.pleat.marketing.content.Templates;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.Reach;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
import dev.pleat.sql.Database;
import dev.pleat.sql.Sql;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Sends what is queued, at most once.
 *
 * <p>A message is checked, rendered and claimed in one transaction, and only then handed over. A
 * claim whose replica never reports back becomes {@code unknown}. Any number of replicas may run
 * this at once. Its methods block, so they belong on a thread of their own.
 */
@Singleton
public final class Dispatcher {
  static final String KEPT = "Not sent: no provider is set for this channel.";

  /** Also the most messages of a channel that one crash can leave unknown. */
  private static final int IN_FLIGHT = 8;

  private static final int LOCAL_BATCH = 200;

  private final Shop shop;
  private final Database database;
  private final Clock clock;
  private final Templates templates;
  private final Profiles profiles;
  private final Brands brands;
  private final Providers providers;
  private final Links links;
  private final Map<Channel, Instant> restingUntil = new ConcurrentHashMap<>();

  private record Claim(Queued message, Envelope envelope) {}

  public Dispatcher(
      Shop shop,
      Templates templates,
      Profiles profiles,
      Brands brands,
      Providers providers,
      Links links) {
    this.shop = shop;
    this.database = shop.database();
    this.clock = shop.clock();
    this.templates = templates;
    this.profiles = profiles;
    this.brands = brands;
    this.providers = providers;
    this.links = links;
  }

  /** Puts one batch in the local outbox and the in-app inboxes. False if nothing was due. */
  public boolean sendLocally() {
    List<Queued> due =
        database.read(sql -> Queued.due(sql, Ledger.LOCAL, clock.instant(), LOCAL_BATCH));
    claim(due, false);
    return !due.isEmpty();
  }

  /** Gives one batch to a channel's provider. False if nothing was due. */
  public boolean sendThrough(Channel channel) {
    if (clock.instant().isBefore(restingUntil.getOrDefault(channel, Instant.MIN))) {
      return false;
    }
    List<Queued> due =
        database.read(sql -> Queued.due(sql, channel.key(), clock.instant(), room(sql, channel)));
    List<Claim> claims = claim(due, true);
    if (!claims.isEmpty()) {
      handOver(channel, claims);
    }
    return !due.isEmpty();
  }

  /** How many messages the channel's provider may be given now. */
  private int room(Sql sql, Channel channel) throws SQLException {
    Rate rate = providers.rates().get(channel);
    return rate == null
        ? IN_FLIGHT
        : (int) Math.min(IN_FLIGHT, rate.room(sql, channel, clock.instant()));
  }

  /** Gives an outcome to the claims of a replica that died. */
  public void closeAbandoned() {
    Instant now = clock.instant();
    long before = now.minus(providers.timeout().multipliedBy(2)).getEpochSecond();
    String query = "SELECT id FROM messages WHERE status = 'sending' AND sent_at < ?";
    String why = "The server stopped while handing it over.";
    for (String id : database.read(sql -> sql.list(query, row -> row.getString(1), before))) {
      Ledger.change(shop, sql -> Ledger.settle(sql, id, Status.SENDING, Status.UNKNOWN, why, now));
    }
  }

  private List<Claim> claim(List<Queued> due, boolean real) {
    if (due.isEmpty()) {
      return List.of();
    }
    Brand brand = brands.current();
    ShopStatus status = shop.status();
    Map<Long, Profile> people = new HashMap<>();
    profiles
        .of(due.stream().map(message -> message.slot().customer()).toList())
        .forEach(profile -> people.put(profile.id(), profile));
    Map<Template, Composer> composers = new HashMap<>();
    due.forEach(message -> composers.computeIfAbsent(message.template(), templates::composer));
    return Ledger.write(
        shop,
        sql -> {
          Instant now = clock.instant();
          List<Claim> claims = new ArrayList<>();
          // Another replica may have used up the rate since these were read.
          int room = real ? room(sql, due.get(0).channel()) : due.size();
          for (Queued message : due) {
            if (claims.size() < room && message.isStillDue(sql, now)) {
              Profile person = people.get(message.slot().customer());
              Composer composer = requireNonNull(composers.get(message.template()));
              Addressee addressee =
                  person == null ? null : composer.address(sql, status, person, message.trigger());
              Optional<Envelope> ready = prepare(sql, message, addressee, composer, brand, real);
              if (ready.isPresent()) {
                Ledger.claim(sql, ready.get(), providers.tracks(message.channel()), now);
                claims.add(new Claim(message, ready.get()));
                if (!real) {
                  keep(sql, message, now);
                }
              }
            }
          }
          return claims;
        });
  }

  /** The envelope, or nothing once the ledger says why not. */
  private Optional<Envelope> prepare(
      Sql sql,
      Queued message,
      @Nullable Addressee person,
      Composer composer,
      Brand brand,
      boolean real)
      throws SQLException {
    Instant now = clock.instant();
    String id = message.id();
    Reach reach = Consent.reach(sql, message.slot().customer(), message.channel());
    Optional<String> objection =
        SendChecks.objection(sql, message, reach, brand, now)
            .or(
                () ->
                    Optional.ofNullable(person)
                        .flatMap(composer::lacking)
                        .map(what -> "no " + what));
    if (person == null || objection.isPresent()) {
      String why = objection.orElse("merged into another customer");
      Ledger.settle(sql, id, Status.QUEUED, Status.SKIPPED, why, now);
      return Optional.empty();
    }
    Optional<Instant> morning =
        brand.quietHours().endAfter(now, person.profile().zone(), message.channel());
    if (morning.isPresent()) {
      Ledger.postpone(sql, id, "quiet hours", morning.get());
      return Optional.empty();
    }
    List<String> missing = providers.missing(message.channel(), brand);
    if (real && !missing.isEmpty()) {
      Ledger.postpone(sql, id, missing.get(0), now.plus(Answers.FIRST_WAIT));
      return Optional.empty();
    }
    try {
      return Optional.of(
          links.envelope(id, requireNonNull(reach.address()), person, composer, brand));
    } catch (Refusal unrenderable) {
      Ledger.settle(sql, id, Status.QUEUED, Status.FAILED, unrenderable.getMessage(), now);
      return Optional.empty();
    }
  }

  private static void keep(Sql sql, Queued message, Instant now) throws SQLException {
    if (message.channel() == Channel.IN_APP) {
      Ledger.settle(sql, message.id(), Status.SENDING, Status.SENT, null, now);
      message.recordAsSent(sql, now);
    } else {
      Ledger.settle(sql, message.id(), Status.SENDING, Status.OUTBOX, KEPT, now);
    }
  }

  private void handOver(Channel channel, List<Claim> claims) {
    List<CompletableFuture<Handover>> attempts =
        claims.stream().map(claim -> providers.send(channel, claim.envelope())).toList();
    List<Handover> results = attempts.stream().map(CompletableFuture::join).toList();
    Map<String, List<Answers.Answer>> byCampaign = new HashMap<>();
    for (int i = 0; i < claims.size(); i++) {
      Claim claim = claims.get(i);
      byCampaign
          .computeIfAbsent(claim.message().slot().campaign(), any -> new ArrayList<>())
          .add(new Answers.Answer(claim.message(), claim.envelope().address(), results.get(i)));
    }
    Ledger.change(
        shop,
        sql -> {
          for (var batch : byCampaign.entrySet()) {
            new Answers(sql, batch.getKey(), channel, clock.instant()).record(batch.getValue());
          }
        });
    // A provider that is down must not use up everybody's message.
    if (results.size() == IN_FLIGHT && results.stream().allMatch(Handover::suggestsAnOutage)) {
      restingUntil.put(channel, clock.instant().plus(Answers.FIRST_WAIT));
    }
  }
}
