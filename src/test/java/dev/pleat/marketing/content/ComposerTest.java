package dev.pleat.marketing.content;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.brand.Brand;
import dev.pleat.marketing.product.Product;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.tool.Refusal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComposerTest {
  private static final Brand BRAND =
      Json.read(
          "{\"name\":\"Fern & Fig\",\"postalAddress\":\"1 Mill Lane\",\"website\":\"https://fern.example\",\"discountCodes\":[\"FERN10\"]}",
          Brand.class);

  private static final Product CUP =
      new Product(
          "A",
          "Cup & <saucer>",
          new BigDecimal("2.50"),
          true,
          "https://cdn.example/a.jpg?x='",
          "/cup",
          null,
          null,
          true);

  private static Addressee named(String firstName) {
    var profile =
        new Profile(
            1,
            "1",
            "a@example.com",
            null,
            firstName,
            null,
            null,
            ZoneOffset.UTC,
            List.of(),
            Map.of("city", "Leeds"),
            new BigDecimal("1234.50"),
            3,
            LocalDate.of(2011, 8, 5),
            127L,
            null,
            null,
            List.of(CUP));
    return new Addressee(profile, Map.of());
  }

  private static Composer composer(Channel channel, String subject, String body) {
    var composer =
        new Composer(
            new Template("tpl-1", "t", channel, subject, body, 1, null),
            BRAND,
            "GBP",
            code -> Optional.of(CUP).filter(cup -> code.equals("A")));
    composer.check(Variables.example(List.of("city"), BRAND));
    return composer;
  }

  private static Rendered render(Channel channel, String subject, String body, String name) {
    return composer(channel, subject, body).compose(named(name), MessageLinks.PREVIEW);
  }

  @Test
  void anApostropheIsLeftAloneInASubjectAnSmsAndAPush() {
    String source = "Hi {{ customer.first_name | escape }}";
    assertThat(render(Channel.EMAIL, source, "x", "O'Neil & <Co>").subject())
        .isEqualTo("Hi O'Neil & <Co>");
    assertThat(render(Channel.SMS, null, source, "O'Neil & <Co>").text())
        .isEqualTo("Hi O'Neil & <Co>");
    assertThat(render(Channel.PUSH, "t", source, "O'Neil & <Co>").text())
        .isEqualTo("Hi O'Neil & <Co>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{{ customer.first_name }}",
        "😀{{- customer.first_name -}}",
        "{{ customer.first_name | escape }}",
        "{{customer['first_name']|url_encode|url_decode}}",
        "{% assign n = customer.first_name %}{{ n }}",
        "{% capture n %}{{ customer.first_name }}{% endcapture %}{{ n }}",
        "{% for i in (1..1) %}{% if true %}{{ '' | append: customer.first_name }}{% endif %}{% endfor %}"
      })
  void howeverANameIsPrintedItStaysTextInHtml(String source) {
    String[] pieces = {
      "<b>", "</p>", "\"", "'", "&", "&amp;", "{{ brand.name }}", "Gus", "é", "😀", "<!--"
    };
    var random = new Random(source.hashCode());
    for (int round = 0; round < 30; round++) {
      String name = random.ints(4, 0, pieces.length).mapToObj(i -> pieces[i]).collect(joining());
      String body = "<p id=a title='" + source + "'>" + source + "</p>";
      var paragraph =
          Jsoup.parse(render(Channel.EMAIL, "s", body, name).html()).getElementById("a");
      String expected = (source.startsWith("😀") ? "😀" : "") + name;
      assertThat(paragraph.children()).isEmpty();
      assertThat(paragraph.wholeText()).isEqualTo(expected);
      assertThat(paragraph.attr("title")).isEqualTo(expected);
    }
  }

  @Test
  void aLineBreakInANameCannotLeaveTheSubject() {
    assertThat(
            render(Channel.EMAIL, "Hi {{ customer.first_name }}", "x", "A\r\nBcc: b\u2028c")
                .subject())
        .isEqualTo("Hi A Bcc: b c");
  }

  @Test
  void anEmailHasATextPartAndAFooter() {
    String body =
        """
        <p>{{ customer.net_spend | money }} by {{ customer.last_purchase_date | date: "%-d %B %Y" }}
        in {{ customer.attributes.city }}</p>
        <ul>{% for p in customer.recommendations %}<li>{{ p.name }}</li>{% endfor %}</ul>
        <a href="{{ brand.website }}/?a=1&copy=2">Look</a>""";
    Rendered email = render(Channel.EMAIL, "s", body, "Ada");
    assertThat(email.text())
        .isEqualTo(
            """
            £1,234.50 by 5 August 2011 in Leeds

            - Cup & <saucer>

            Look (https://fern.example/?a=1&copy=2)

            Fern & Fig
            1 Mill Lane
            Unsubscribe (#unsubscribe)""");
    assertThat(email.links()).containsExactly("https://fern.example/?a=1&copy=2");
  }

  @Test
  void cardsShowAProductAsTextWithItsPicturePriceAndLink() {
    Rendered email =
        render(
            Channel.EMAIL,
            "{{ products.A | cards }}",
            "{{ products['A'] | cards: customer.recommendations }}",
            "Ada");

    var tiles = Jsoup.parse(email.html()).select("a[href=https://fern.example/cup]");
    assertThat(tiles.eachText()).containsExactly("Cup & <saucer> £2.50", "Cup & <saucer> £2.50");
    assertThat(tiles.select("img").attr("src")).isEqualTo(CUP.image());
    assertThat(email.subject()).isEqualTo("Cup & <saucer>");
    assertThat(email.text()).startsWith("Cup & <saucer>\n£2.50 (https://fern.example/cup)");
  }

  @Test
  void theFooterDatesAndAmountsAreInTheTemplatesLanguageAndInsideTheLayout() {
    String body =
        "<p>{{ customer.net_spend | money }}, {{ customer.last_purchase_date | date: '%B' }} <a class=button style='color:red' href=#>Los</a></p>";
    Brand brand =
        Json.read(
            "{\"color\":\"#ffd400\",\"logoUrl\":\"https://fern.example/logo.png\",\"language\":\"de\"}",
            Brand.class);

    Rendered email =
        new Composer(
                new Template("tpl-1", "t", Channel.EMAIL, "s", body, 1, "fr"),
                brand,
                "EUR",
                code -> Optional.empty())
            .compose(named("Ada"), MessageLinks.PREVIEW);

    var page = Jsoup.parse(email.html());
    assertThat(email.text().replaceAll("\\h", " "))
        .contains("1 234,50 €, août", "Se désabonner (#unsubscribe)");
    assertThat(page.select("html[lang=fr] table table a[href=#unsubscribe]")).hasSize(1);
    assertThat(page.select("img").attr("src")).isEqualTo("https://fern.example/logo.png");
    assertThat(page.select("a.button").attr("style"))
        .endsWith("background:#ffd400;color:#000000;color:red");
  }

  @Test
  void aWholePageKeepsItsOwnDesignAndATemplateItsOwnVariables() {
    String body =
        "<html><body>{% assign order = 'x' %}{% if order -%}  {{ order }}{% endif %}</body></html>";
    Composer composer = composer(Channel.EMAIL, "s", body);

    assertThat(composer.lacking(named("Ada"))).isEmpty();
    assertThat(composer.compose(named("Ada"), MessageLinks.PREVIEW).html())
        .contains("<body>x<p", "Unsubscribe")
        .doesNotContain("<table");
  }

  @Test
  void aBlankIsFalseAndIsReportedWhenPrinted() {
    Composer composer =
        composer(
            Channel.SMS,
            null,
            "{% if customer.first_name %}no{% endif %}{{ customer.last_name | default: 'x' }}{{ customer.country }}");
    assertThat(composer.compose(named(null), MessageLinks.PREVIEW).text()).isEqualTo("x");
    assertThat(composer.blanks()).containsExactly("customer.country");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          {{ first_name }}; unknown variable first_name. The names there are: brand, cart, customer
          {% if false %}{{ customer.frist_name }}{% endif %}; unknown variable customer.frist_name
          {% for p in customer.recommendations %}{{ p.title }}{% endfor %}; name, price, sku
          {{ customer.recommendations[0].link }}; name, price, sku
          {{ cart.items.first.title }}; paid, price, quantity
          {{ products['B'].name }}; There is no product 'B'
          {{ products['A'].cost }}; name, price, sku
          {{ products[customer.id].name }}; code in quotes
          {{ customer.first_name | cards }}; cards takes products
          {% if customer.value_tier == 'high' %}x{% endif %}; The tiers are: champion
          {% case customer.value_tier %}{% when 'loyal', 'vip' %}x{% endcase %}; no value tier "vip"
          {{ customer.attributes.town }}; The names there are: city
          {{ customer.first_name | shout }}; unknown filter shout
          {% include 'other' %}; turned off
          {% if customer.orders %}open; The Liquid in the body fails
          {% for i in (1..99999999) %}{% endfor %}x; fails
          {% assign a = 'xx' %}{% for i in (1..60) %}{% assign a = a | append: a %}{% endfor %}x; too long
          {% if customer.last_name %}x{% endif %}; comes out empty
          """)
  void aMistakeIsRefusedWithItsCause(String source, String cause) {
    assertThatThrownBy(() -> render(Channel.SMS, null, source, "Ada"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "a,160,1", "a,161,2", "a,306,2", "a,307,3", "€,80,1", "€,81,2", "€,153,3", "ж,70,1", "ж,71,2",
    "ж,134,2", "ж,135,3", "😀,35,1", "😀,67,3"
  })
  void smsPartsFollowTheAlphabet(String character, int times, int parts) {
    assertThat(
            render(Channel.SMS, null, "{{ customer.first_name }}", character.repeat(times))
                .smsParts())
        .isEqualTo(parts);
  }

  @Test
  void linksAndCodesFromNeitherTheUserNorTheBrandAreFlagged() {
    var provenance =
        new Provenance(BRAND, List.of("Offer back15, and link to https://blog.example/post."));
    provenance.readSource(
        new Template(
            "tpl-1",
            "t",
            Channel.EMAIL,
            "SAVE20 in Q4 2026",
            """
            <p style="color:#FF00AA">FERN10, BACK15 or code WELCOME. Reply STOP.</p>
            https://fern.example/new https://blog.example/post https://fern.example.other.test/x""",
            1,
            null));
    assertThat(provenance.unvouched())
        .containsExactly("SAVE20", "WELCOME", "https://fern.example.other.test/x");
  }
}
