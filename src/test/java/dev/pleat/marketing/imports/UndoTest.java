package dev.pleat.marketing.imports;

import static dev.pleat.marketing.imports.Kind.CAMPAIGNS;
import static dev.pleat.marketing.imports.Kind.CUSTOMERS;
import static dev.pleat.marketing.imports.Kind.EVENTS;
import static dev.pleat.marketing.imports.Kind.ORDERS;
import static dev.pleat.marketing.imports.Packed.number;
import static dev.pleat.marketing.imports.Packed.row;
import static dev.pleat.marketing.imports.Reports.BY_EMAIL;
import static dev.pleat.marketing.imports.Reports.count;
import static dev.pleat.marketing.imports.Reports.net;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.OnBothDatabases;
import dev.pleat.tool.Refusal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest extends OnBothDatabases {
  private static final String CONSENT = "Customer ID,Email,Consent\n";
  private static final List<String> TABLES =
      List.of(
          "orders",
          "order_lines",
          "products",
          "product_names",
          "catalogue",
          "customers",
          "customer_tags",
          "customer_attributes",
          "customer_merges",
          "customer_aliases",
          "customer_events",
          "identify_messages",
          "past_campaigns",
          "campaign_touches",
          "suppressions",
          "customer_totals",
          "(SELECT complete_to, currency FROM shop) s");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aDryRunForetellsAnImportAndUndoingItRestoresEveryRow(int seed) {
    Random random = new Random(seed * 7919L);
    Deque<Map<String, List<String>>> before = new ArrayDeque<>();
    Deque<Long> numbers = new ArrayDeque<>();
    for (int step = 0; step < 30; step++) {
      if (!numbers.isEmpty() && random.nextInt(5) < 2) {
        shop.imports.history().undo(numbers.pop());
        assertThat(everything()).as("step %d", step).isEqualTo(before.pop());
        continue;
      }
      Kind kind = List.of(Kind.values()).get(random.nextInt(7) % 5);
      String file = file(kind, random);
      before.push(everything());
      var netBefore = net(shop);
      long customersBefore = count(shop, "customers");
      ImportReport foretold = shop.load(kind, file, "skipBadRows=true", "dryRun=true");
      assertThat(everything()).isEqualTo(before.peek());

      ImportReport report = shop.load(kind, file, "skipBadRows=true", "name=file");
      Changes changes = report.changes();
      assertThat(report.with(changes, null)).isEqualTo(foretold);
      assertThat(netBefore.add(changes.sales())).isEqualByComparingTo(net(shop));
      assertThat(customersBefore + changes.newCustomers() - changes.removedCustomers())
          .isEqualTo(count(shop, "customers"));
      numbers.push(report.number());
      if (numbers.size() > 5) {
        numbers.removeLast();
        before.removeLast();
      }
    }
  }

  @Test
  void anOptOutThatAPersonMadeOutlivesTheUndo() {
    shop.load(CUSTOMERS, CONSENT + "1,a@example.com,yes\n2,b@example.com,yes\n3,c@example.com,yes");
    String file =
        CONSENT
            + "1,new@example.com,yes\n2,b@example.com,no\n3,c@example.com,no\n4,d@example.com,yes";
    long number = shop.load(CUSTOMERS, file).number();
    for (String id : List.of("1", "2", "4")) {
      long customer = shop.profile(id).id();
      database.change(sql -> Consent.unsubscribe(sql, customer, Channel.EMAIL, Instant.EPOCH));
    }

    shop.imports.history().undo(number);

    assertThat(shop.who(BY_EMAIL)).containsExactly("3");
    shop.load(CUSTOMERS, CONSENT + "1,a@example.com,yes\n2,b@example.com,yes\n4,d@example.com,yes");
    assertThat(shop.who(BY_EMAIL)).containsExactly("3");
  }

  @Test
  void aNumberGoesBackToItsOwnCustomerAndToNoOther() {
    long number = shop.load(CUSTOMERS, CONSENT + "1,a@example.com,yes").number();
    long mailed = shop.profile("1").id();
    shop.imports.history().undo(number);

    shop.load(CUSTOMERS, CONSENT + "2,b@example.com,yes\n1,a@example.com,yes");

    assertThat(shop.profile("1").id()).isEqualTo(mailed);
    assertThat(shop.profile("2").id()).isGreaterThan(mailed);
  }

  @Test
  void aFeedNeitherBlocksTheUndoNorLosesItsEvents() {
    long number =
        shop.load(CUSTOMERS, CONSENT + "1,a@example.com,yes\n2,b@example.com,yes").number();
    shop.load(EVENTS, "{\"type\": \"track\", \"userId\": \"1\", \"event\": \"Viewed\"}");

    shop.imports.history().undo(number);

    assertThat(shop.imports.history().list(0, 10).total()).isEqualTo(1);
    assertThat(count(shop, "customers")).isEqualTo(1);
    assertThat(shop.who("{'field':'event_count','of':'viewed','op':'=','value':1}"))
        .containsExactly("1");
    assertThat(shop.who(BY_EMAIL)).isEmpty();
  }

  @Test
  void onlyTheLatestOfTheLastFiveCanBeUndone() {
    History history = shop.imports.history();
    IntStream.rangeClosed(1, 6).forEach(i -> shop.load(CUSTOMERS, "ID\n" + i));
    assertThatThrownBy(() -> shop.load(CUSTOMERS, "Colour\nred")).isInstanceOf(Refusal.class);

    assertThat(history.list(0, 3).items())
        .map(History.Entry::canUndo)
        .containsExactly(false, true, false);
    assertThatThrownBy(() -> history.undo(7)).hasMessageContaining("failed");
    assertThatThrownBy(() -> history.undo(5)).hasMessageContaining("not the latest");
    List.of(6, 5, 4, 3, 2).forEach(history::undo);
    assertThatThrownBy(() -> history.undo(2)).hasMessageContaining("already been undone");
    assertThatThrownBy(() -> history.undo(1)).hasMessageContaining("no longer");
    assertThat(List.of(count(shop, "customers"), count(shop, "undo_keys"))).containsExactly(1L, 0L);
  }

  /** A few rows about a few people, so that files overlap and customers merge. */
  private static String file(Kind kind, Random random) {
    String header =
        switch (kind) {
          case ORDERS -> pick(random, "Order", "Order", "Nr") + ",Date,Item,Amount,Status,Currency";
          case CUSTOMERS -> "Consent,Accepts SMS Marketing,Tags,Size,First Name";
          case CAMPAIGNS -> "Campaign,Sent At,Opened,Unsubscribed";
          case EVENTS -> "";
          case PRODUCTS -> "Name,Price,Stock";
        };
    IntFunction<String> rows =
        i -> {
          int person = 1 + random.nextInt(6);
          String id = pick(random, "", "c" + person);
          String email =
              pick(
                  random,
                  "",
                  "p" + person + "@example.com",
                  "p" + person + "@example.com",
                  "q" + person + "@example.com");
          String day = "2025-01-0" + (1 + random.nextInt(5));
          String who = String.join(",", "", id, email, pick(random, "", "+44207946001" + person));
          return switch (kind) {
            case ORDERS ->
                String.join(
                        ",",
                        "" + random.nextInt(8),
                        day,
                        pick(random, "Mug", "Pot"),
                        pick(random, "5", "7.25", "-2", "bad"),
                        pick(random, "paid", "paid", "refunded"),
                        "EUR")
                    + who;
            case CUSTOMERS ->
                String.join(
                        ",",
                        pick(random, "yes", "yes", "no", "unsubscribed"),
                        pick(random, "yes", "no", ""),
                        pick(random, "a", "b", ""),
                        pick(random, "1", "2"),
                        pick(random, "Al", ""))
                    + who;
            case PRODUCTS ->
                String.join(
                        ",",
                        pick(random, "Mug", "Jug"),
                        pick(random, "5", "", "bad"),
                        pick(random, "0", "3"))
                    + who;
            case CAMPAIGNS ->
                String.join(
                        ",",
                        pick(random, "Spring", "Autumn"),
                        day,
                        pick(random, "yes", "no"),
                        pick(random, "no", "no", "yes"))
                    + who;
            case EVENTS ->
                "{'type':'%s','messageId':'m%d','userId':'%s','event':'Viewed','traits':{'email':'%s','plan':'%s'}}"
                    .formatted(
                        pick(random, "track", "identify"),
                        random.nextInt(20),
                        pick(random, id, "u" + person),
                        email,
                        day)
                    .replace('\'', '"');
          };
        };
    return (header.isEmpty() ? "" : header + ",Customer ID,Email,Phone\n")
        + IntStream.range(0, 6).mapToObj(rows).collect(joining("\n"));
  }

  private static String pick(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Map<String, List<String>> everything() {
    Map<String, List<String>> tables = new TreeMap<>();
    for (String table : TABLES) {
      List<String> rows =
          database.read(
              sql ->
                  sql.list(
                      "SELECT * FROM " + table,
                      row -> {
                        List<String> cells = new ArrayList<>();
                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                          cells.add(String.valueOf(row.getObject(i)));
                        }
                        return cells.toString();
                      }));
      tables.put(table, rows.stream().sorted().toList());
    }
    return tables;
  }
}
