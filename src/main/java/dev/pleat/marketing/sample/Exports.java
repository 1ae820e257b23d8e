package dev.pleat.marketing.sample;

import dev.pleat.text.Bundled;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Two years of a kitchenware shop's exports, ending on a given day. */
final class Exports {
  private static final int CUSTOMERS = 2_400;
  private static final int CAMPAIGN_MONTHS = 15;
  private static final List<String> FIRST_NAMES =
      words(
          "Ada Amara Ben Chloé Dev Elena Farid Grace Hana Ivan Jonas Kofi Lena Mateo Nora Omar Priya Quinn Rosa Sam Tomás Uma Wen Yusuf Zoë");
  private static final List<String> LAST_NAMES =
      words(
          "Adler Brooks Chen Diaz Evans Fischer Gupta Haddad Ito Jones Kim Laurent Moreau Novak O'Neill Park Rossi Singh Weber");
  private static final List<String> THEMES =
      List.of(
          "Fresh Start",
          "Slow Mornings",
          "Spring Baking",
          "Seed Season",
          "Table for Friends",
          "Early Summer",
          "Cold Brew",
          "Harvest Preview",
          "Back to the Kitchen",
          "Autumn Roasts",
          "Black Friday",
          "Gift Guide");

  final Csv customers =
      new Csv(
          "Customer ID,First Name,Last Name,Email,Accepts Email Marketing,Phone,Accepts SMS Marketing,Push Token,Accepts Push,Accepts In App,Country,Tags,Favourite Range");
  final Csv orders = new Csv("Order ID,Date,Customer ID,SKU,Product,Quantity,Price,Currency");
  final Csv events = new Csv("Event,Date,Customer ID");
  final Csv recipients =
      new Csv("Campaign ID,Campaign Name,Channel,Subject,Sent At,Customer ID,Opened,Clicked");

  private final Random random;
  private final LocalDate lastDay;
  private final List<Range> ranges =
      Bundled.text("sample/products.txt").lines().map(Range::parse).toList();
  private final List<Mailshot> mailshots = new ArrayList<>();
  private int lastOrder = 5_000;

  private record Product(String sku, String name, String price) {}

  private record Range(String name, List<Product> products) {
    static Range parse(String line) {
      String name = line.substring(0, line.indexOf(':'));
      List<Product> products = new ArrayList<>();
      for (String item : line.substring(name.length() + 2).split("; ", -1)) {
        int gap = item.lastIndexOf(' ');
        String sku = name.substring(0, 3).toUpperCase(Locale.ROOT) + "-" + (products.size() + 1);
        products.add(new Product(sku, item.substring(0, gap), item.substring(gap + 1)));
      }
      return new Range(name, products);
    }
  }

  /**
   * A past campaign. {@code appeal} multiplies the chance of an open, and {@code pull} is the
   * chance that an open leads to a click.
   */
  private record Mailshot(
      String name, String subject, LocalDateTime sent, double appeal, double pull) {}

  Exports(long seed, LocalDate lastDay) {
    this.random = new Random(seed);
    this.lastDay = lastDay;
    planCampaigns();
    for (int number = 1; number <= CUSTOMERS; number++) {
      Shopper shopper = Shopper.draw(number, random);
      profile(shopper, number);
      LocalDate left = purchases(shopper);
      mail(shopper, left);
      browse(shopper, left);
    }
  }

  private void planCampaigns() {
    for (int back = CAMPAIGN_MONTHS; back >= 0; back--) {
      YearMonth month = YearMonth.from(lastDay).minusMonths(back);
      String theme = THEMES.get(month.getMonthValue() - 1);
      String year = " " + month.getYear();
      double pull = month.getMonth() == Month.NOVEMBER ? 0.34 : 0.2 + 0.05 * random.nextDouble();
      // One letter, two months back, is opened as usual and hardly clicked.
      plan(
          theme + " Letter" + year,
          theme + ": notes from our kitchen",
          month.atDay(4),
          back == 2 ? 0.04 : 0.2);
      plan(theme + " Offer" + year, theme + ": our picks for you", month.atDay(20), pull);
    }
  }

  private void plan(String name, String subject, LocalDate day, double pull) {
    if (!day.isAfter(lastDay)) {
      mailshots.add(
          new Mailshot(name, subject, day.atTime(10, 0), 0.9 + 0.2 * random.nextDouble(), pull));
    }
  }

  private void profile(Shopper shopper, int number) {
    boolean phone = random.nextDouble() < 0.6;
    boolean app = random.nextDouble() < 0.4;
    customers.add(
        shopper.id(),
        random.nextDouble() < 0.03 ? "" : pick(FIRST_NAMES),
        pick(LAST_NAMES),
        "customer" + shopper.id() + "@example.com",
        shopper.takesEmail() ? "yes" : "no",
        // No country has the calling code 999, so none of these can be anyone's number.
        phone ? "+999555" + (100_000 + number) : "",
        phone && random.nextDouble() < 0.7 ? "yes" : "",
        app ? "sample-device-" + shopper.id() : "",
        app && random.nextDouble() < 0.8 ? "yes" : "",
        app ? "yes" : "",
        shopper.country(),
        random.nextDouble() < 0.1 ? "workshop" : "",
        ranges.get(shopper.taste()).name());
  }

  /** Writes a customer's orders, and gives the day that they left, or the last day. */
  private LocalDate purchases(Shopper shopper) {
    LocalDate first = lastDay.minusDays(shopper.joined() - 1);
    for (LocalDate day = first; !day.isAfter(lastDay); day = day.plusDays(1)) {
      double season = day.getMonthValue() >= 11 ? 1.5 : 1;
      if (day.equals(first) || random.nextDouble() < shopper.rate() * season) {
        order(shopper, day);
        if (random.nextDouble() < shopper.dropout()) {
          return day;
        }
      }
    }
    return lastDay;
  }

  private void order(Shopper shopper, LocalDate day) {
    int number = ++lastOrder;
    LocalDateTime at = day.atTime(11 + random.nextInt(11), random.nextInt(60));
    for (int lines = 1 + random.nextInt(shopper.basket()); lines > 0; lines--) {
      Range range = random.nextDouble() < 0.8 ? ranges.get(shopper.taste()) : pick(ranges);
      Product product = pick(range.products());
      int quantity = random.nextDouble() < 0.8 ? 1 : 2;
      orderLine(String.valueOf(number), at, shopper, product, quantity);
      if (random.nextDouble() < 0.02 && day.isBefore(lastDay.minusDays(9))) {
        orderLine("R" + number, at.plusDays(9), shopper, product, -1);
      }
    }
  }

  private void orderLine(String id, LocalDateTime at, Shopper shopper, Product product, int units) {
    orders.add(id, at, shopper.id(), product.sku(), product.name(), units, product.price(), "USD");
  }

  private void mail(Shopper shopper, LocalDate left) {
    LocalDate first = lastDay.minusDays(shopper.joined() - 1);
    for (Mailshot shot : mailshots) {
      LocalDate day = shot.sent().toLocalDate();
      if (!shopper.takesEmail() || !day.isAfter(first)) {
        continue;
      }
      boolean opened = random.nextDouble() < shopper.openness() * shot.appeal();
      boolean clicked = opened && random.nextDouble() < shot.pull();
      recipients.add(
          "mail-" + day,
          shot.name(),
          "email",
          shot.subject(),
          shot.sent(),
          shopper.id(),
          opened,
          clicked);
      if (clicked && !day.isAfter(left) && random.nextDouble() < 0.3) {
        order(shopper, day);
      }
    }
  }

  private void browse(Shopper shopper, LocalDate left) {
    int days = Math.min(60, shopper.joined());
    for (int visits = left.equals(lastDay) ? random.nextInt(5) : 0; visits > 0; visits--) {
      LocalDateTime at =
          lastDay
              .minusDays(random.nextInt(days))
              .atTime(8 + random.nextInt(14), random.nextInt(50));
      events.add("Product Viewed", at, shopper.id());
      if (random.nextDouble() < 0.2) {
        events.add("Checkout Started", at.plusMinutes(5), shopper.id());
      }
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
