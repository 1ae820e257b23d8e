package dev.pleat.marketing.audience;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.TestShop;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SegmentsTest extends OnBothDatabases {
  private static final List<String> EVERYONE = List.of("a", "b", "c", "d");

  /** Each rule, with who matches it on 2026-03-10. Of d, nothing is known. */
  private static final String RULES =
      """
      abc | 'field':'net_spend','op':'>','value':0
      a   | 'field':'net_spend','op':'>=','value':1000.001
      abcd| 'field':'net_spend','op':'>=','value':0
      d   | 'field':'net_spend','op':'<','value':0.01
      b   | 'field':'net_spend','op':'>=','value':'50','within_days':90
      ac  | 'field':'orders','op':'in','value':[1,3]
      acd | 'field':'orders','op':'=','value':0,'within_days':90
      a   | 'field':'average_order_value','op':'>','value':500
      ac  | 'field':'days_since_last_purchase','op':'>','value':90
      abc | 'field':'days_since_last_purchase','op':'>=','value':90
      b   | 'field':'days_since_last_purchase','op':'<','value':91
      a   | 'field':'days_since_last_purchase','op':'=','value':91
      d   | 'field':'days_since_first_purchase','op':'is_not_set'
      ab  | 'field':'product','op':'contains','value':'mug'
      b   | 'field':'product','op':'contains','value':'0%'
      acd | 'field':'product','op':'!=','value':'M','within_days':90
      a   | 'field':'country','op':'=','value':'fr'
      bcd | 'field':'country','op':'!=','value':'France'
      cd  | 'field':'country','op':'not_in','value':['France','Spain']
      b   | 'field':'email','op':'contains','value':'@b.'
      a   | 'field':'attribute','of':'age','op':'>','value':30
      b   | 'field':'attribute','of':'age','op':'=','value':9
      a   | 'field':'reachable','op':'=','value':'email'
      ab  | 'field':'event','op':'=','value':'signed in'
      bcd | 'field':'event','op':'!=','value':'Signed In','within_days':30
      a   | 'field':'event_count','op':'>=','value':2
      ab  | 'field':'campaign','op':'=','value':'Spring'
      a   | 'field':'messages_opened','op':'>','value':0,'within_days':30
      abcd | 'field':'messages_clicked','of':'Spring','op':'=','value':0
      a   | 'field':'monetary_score','op':'>=','value':4
      abcd | 'field':'predicted_value','op':'is_not_set'
      c   | 'field':'recommended_product','op':'=','value':'M'
      """;

  private record Known(String json, Set<String> members) {}

  @BeforeEach
  void fill() {
    shop.load(
        Kind.CUSTOMERS,
        "ID,Email,Consent,Country,Age\na,x@a.example,yes,France,41\nb,x@b.example,,,9\nc,,yes,,\nd,,,,");
    shop.load(
        Kind.ORDERS,
        """
        Order,Date,Customer ID,Country,SKU,Product,Quantity,Price
        1,2025-12-09 23:59:59,a,Italy,M,Mug,1,1000.001
        2,2025-06-01,b,Italy,W,100% wool,1,20
        3,2025-12-10 00:00:00,b,Spain,M,Mug,1,60
        4,2025-01-01,c,,T,1000 teabags,2,10
        5,2026-03-01,c,,T,1000 teabags,-1,10
        6,2026-03-11,c,,M,Mug,1,5000
        """);
    shop.load(
        Kind.EVENTS,
        "Event,Date,User ID\nSigned In,2026-03-01,a\nViewed,2026-03-02,a\nSigned In,2026-01-01,b");
    shop.load(
        Kind.CAMPAIGNS,
        "Campaign,Date,Customer ID,Opened\nSpring,2026-03-01,a,yes\nSpring,2026-03-01,b,no");
  }

  @Test
  void eachRuleFindsWhomItShould() {
    assertThat(rules())
        .allSatisfy(
            rule ->
                assertThat(shop.who(rule.json()))
                    .as(rule.json())
                    .hasSameElementsAs(rule.members()));
  }

  @Test
  void groupsBehaveAsSetsWhetherCountedListedOrChecked() {
    Random random = new Random(1);
    for (int i = 0; i < 40; i++) {
      Known known = generate(random, 3);
      Condition condition = Condition.parse(TestShop.json(known.json()));

      assertThat(shop.who(known.json())).as(known.json()).hasSameElementsAs(known.members());
      assertThat(shop.segments.count(condition).matched()).isEqualTo(known.members().size());
      assertThat(shop.segments.matching(condition, List.of(1L, 2L, 3L, 4L)))
          .hasSameSizeAs(known.members());
      assertThat(Json.read(Json.write(condition), Condition.class)).isEqualTo(condition);
    }
  }

  @Test
  void daysAreCalendarDaysInTheShopsZone() {
    Shop.Settings tokyo =
        new Shop.Settings(ZoneId.of("Asia/Tokyo"), Optional.empty(), Optional.empty());

    assertThat(
            new TestShop(Shop.open(database, TestShop.CLOCK, tokyo))
                .who("{'field':'days_since_last_purchase','op':'=','value':90}"))
        .containsExactly("a", "b");
  }

  @Test
  void aSegmentFollowsTheSegmentsThatItNamesButCannotNameItself() {
    shop.call(
        "create_segment",
        "{'name':'French','condition':{'field':'country','op':'=','value':'France'}}");
    JsonNode others =
        shop.call(
            "create_segment",
            "{'name':'Others','condition':{'field':'segment','op':'!=','value':'resource(seg-1)'}}");
    assertThat(others.path("matched").asInt()).isEqualTo(3);

    shop.call(
        "update_segment", "{'segment':'seg-1','condition':{'field':'country','op':'is_set'}}");
    assertThat(shop.call("sample_segment", "{'segment':'seg-2'}").findValuesAsText("customer"))
        .containsExactly("c", "d");

    assertThatThrownBy(
            () ->
                shop.call(
                    "update_segment",
                    "{'segment':'seg-1','condition':{'field':'segment','op':'=','value':'seg-2'}}"))
        .hasMessageContaining("in terms of itself");
    assertThat(shop.segments.update("seg-1", "Known", null).version()).isEqualTo(2);
    assertThat(shop.call("list_segments", "{}").findValuesAsText("rule"))
        .containsExactly("no segment they are in is seg-1", "country is known");
  }

  @Test
  void aRepeatedRequestMakesOneSegment() {
    assertThat(shop.segments.create("All", Condition.EVERYONE, "key"))
        .isEqualTo(shop.segments.create("All", Condition.EVERYONE, "key"));
  }

  @Test
  void aValueIsNeverSqlAndAnUnknownOneIsPointedOut() {
    Condition odd = Condition.where(Field.COUNTRY, Operator.IS, "x') OR 1=1 --");
    assertThat(shop.segments.count(odd).matched()).isZero();

    JsonNode preview =
        shop.call(
            "preview_segment", "{'condition':{'field':'country','op':'!=','value':'Frnace'}}");
    assertThat(preview.at("/warnings/0").asText())
        .contains("country is Frnace. Check the spelling.");
    assertThat(shop.call("segment_fields", "{}").path("countries"))
        .isEqualTo(TestShop.json("['France','Spain']"));
  }

  @Test
  void theLargestConditionAllowedStillRuns() {
    String days = IntStream.range(0, 1_000).mapToObj(String::valueOf).collect(joining(","));

    assertThat(shop.who("{'field':'days_since_last_purchase','op':'in','value':[" + days + "]}"))
        .containsExactly("a", "b", "c");
  }

  private static List<Known> rules() {
    return RULES
        .lines()
        .map(line -> line.split("\\|", -1))
        .map(parts -> new Known("{" + parts[1] + "}", Set.of(parts[0].strip().split(""))))
        .toList();
  }

  private static Known generate(Random random, int depth) {
    if (depth == 0 || random.nextInt(4) == 0) {
      return rules().get(random.nextInt(rules().size()));
    }
    List<Known> parts =
        Stream.generate(() -> generate(random, depth - 1)).limit(random.nextInt(4)).toList();
    String join = List.of("all", "any", "none").get(random.nextInt(3));
    Predicate<String> matches =
        who -> {
          long hits = parts.stream().filter(part -> part.members().contains(who)).count();
          return join.equals("all") ? hits == parts.size() : join.equals("any") == (hits > 0);
        };
    return new Known(
        "{'" + join + "':[" + parts.stream().map(Known::json).collect(joining(",")) + "]}",
        EVERYONE.stream().filter(matches).collect(toSet()));
  }
}
