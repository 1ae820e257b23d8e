package dev.pleat.marketing.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.analytics.AnalyticsTools;
import dev.pleat.marketing.audience.AudienceSize;
import dev.pleat.marketing.audience.Condition;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.audience.SegmentTools;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.imports.ImportOptions;
import dev.pleat.marketing.imports.ImportReport;
import dev.pleat.marketing.imports.Imports;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.opportunity.Opportunities;
import dev.pleat.marketing.opportunity.Opportunity;
import dev.pleat.marketing.opportunity.OpportunityTools;
import dev.pleat.marketing.opportunity.Scanner;
import dev.pleat.marketing.prediction.Predictions;
import dev.pleat.marketing.product.ProductTools;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.query.QueryTools;
import dev.pleat.marketing.query.ViewCopy;
import dev.pleat.sql.Database;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Tool;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A shop's data with everything that reads it, for tests. */
public final class TestShop {
  public static final Clock CLOCK =
      Clock.fixed(Instant.parse("2026-03-10T12:00:00Z"), ZoneOffset.UTC);

  public final Shop shop;
  public final Predictions predictions;
  public final Segments segments;
  public final Profiles profiles;
  public final Imports imports;
  public final Scanner scanner;
  public final Opportunities opportunities;
  private final ViewCopy views;

  public TestShop(Shop shop) {
    this.shop = shop;
    this.predictions = new Predictions(shop);
    this.segments = new Segments(shop, predictions);
    this.profiles = new Profiles(shop, predictions);
    this.imports = new Imports(shop);
    this.scanner = new Scanner(shop, segments, predictions, Duration.ofHours(6));
    this.opportunities = new Opportunities(shop);
    this.views = new ViewCopy(shop);
  }

  /** A shop that counts from {@link #CLOCK}'s day. */
  public static TestShop on(Database database) {
    return new TestShop(Shop.open(database, CLOCK, Shop.Settings.DEFAULT));
  }

  public static TestShop on(Database database, String asOf) {
    return new TestShop(
        Shop.open(database, CLOCK, Shop.Settings.DEFAULT.on(LocalDate.parse(asOf))));
  }

  /** Scans, and gives what was found, best first. */
  public List<Opportunity> scan() {
    scanner.scanNow();
    return opportunities.ranked(false);
  }

  /** Imports text, with options such as {@code dateOrder=day-first}. */
  public ImportReport load(Kind kind, String text, String... options) {
    Map<String, List<String>> query = new HashMap<>();
    for (String option : options) {
      String[] pair = option.split("=", 2);
      query.computeIfAbsent(pair[0], name -> new ArrayList<>()).add(pair[1]);
    }
    return imports.run(
        kind, new ByteArrayInputStream(text.getBytes(UTF_8)), ImportOptions.parse(query));
  }

  public ImportReport load(Kind kind, Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return imports.run(kind, in, ImportOptions.NONE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads JSON that is written with single quotes. */
  public static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'), JsonNode.class);
  }

  public AudienceSize count(String condition) {
    return segments.count(Condition.parse(json(condition)));
  }

  public AudienceSize everyone() {
    return segments.count(Condition.EVERYONE);
  }

  /** The shop's own ids, or else the emails, of those who match. */
  public List<String> who(String condition) {
    return profiles.of(segments.members(Condition.parse(json(condition)), 0, 1_000)).stream()
        .map(profile -> requireNonNullElse(profile.customerId(), String.valueOf(profile.email())))
        .toList();
  }

  public Profile profile(String idOrEmail) {
    return profiles.named(idOrEmail).orElseThrow();
  }

  public long number(String query) {
    return shop.database().read(sql -> sql.number(query));
  }

  public List<Tool> tools() {
    List<Tool> tools = new ArrayList<>(new AnalyticsTools(shop, segments, predictions).all());
    tools.addAll(new SegmentTools(shop, segments, profiles, predictions).all());
    tools.addAll(new ProductTools(new Products(shop)).all());
    tools.addAll(new QueryTools(shop, views).all());
    tools.addAll(new OpportunityTools(scanner, opportunities).all());
    return tools;
  }

  /** Asks {@code query_shop}. */
  public JsonNode query(String sql) {
    return call("query_shop", Json.object().put("sql", sql));
  }

  /** Calls a tool as the engine would, and gives its result. */
  public JsonNode call(String name, String arguments) {
    return call(name, json(arguments));
  }

  private JsonNode call(String name, JsonNode arguments) {
    Tool tool =
        tools().stream().filter(each -> each.spec().name().equals(name)).findFirst().orElseThrow();
    Invocation call =
        new Invocation(arguments, "thread", "local", UUID.randomUUID().toString(), List.of(), null);
    return Json.read(tool.run(call).await().atMost(Duration.ofMinutes(2)).text(), JsonNode.class);
  }
}
