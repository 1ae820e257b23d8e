package dev.pleat.marketing.opportunity;

import dev.pleat.marketing.imports.Kind;
import dev.pleat.marketing.shop.TestShop;
import java.time.LocalDate;
import java.util.Random;
import java.util.function.BiFunction;

/** A shop in which nothing stands out, until a test plants something. */
final class PlainShop {
  private static final LocalDate END = LocalDate.parse("2026-03-09");

  private final Random random;
  private final StringBuilder orders =
      new StringBuilder("Order,Date,Customer ID,Country,Total,Item,Amount\n");
  private final StringBuilder customers = new StringBuilder("ID,Email,Consent\n");
  private final StringBuilder mail =
      new StringBuilder("Campaign,Date,Customer ID,Opened,Clicked\n");
  private int lastOrder;
  private int lastCustomer;
  private boolean weakCampaign;
  private BiFunction<Integer, Integer, String> items =
      (customer, order) -> "Item " + order * 7919 % 211;

  /** Days are counted back from the end of the data. */
  record Habit(String country, int joined, int left, int gap, int spend, double openRate) {
    static final Habit USUAL = new Habit("Spain", 400, 0, 30, 50, 0.4);
  }

  PlainShop(long seed) {
    random = new Random(seed);
  }

  /** Makes the content of the second campaign fail, for the customers added afterwards. */
  PlainShop withWeakCampaign() {
    weakCampaign = true;
    return this;
  }

  /** Chooses what the customers added afterwards buy, from their number and the order's. */
  PlainShop buying(BiFunction<Integer, Integer, String> choice) {
    items = choice;
    return this;
  }

  PlainShop with(int count, Habit habit) {
    for (int i = 0; i < count; i++) {
      int id = ++lastCustomer;
      customers.append("%d,c%d@example.com,yes\n".formatted(id, id));
      for (int ago = habit.joined() - random.nextInt(20);
          ago >= habit.left();
          ago -= habit.gap() / 2 + random.nextInt(habit.gap())) {
        int total = habit.spend() / 2 + random.nextInt(habit.spend());
        orders.append(
            "%d,%s,%d,%s,%5$d,%6$s,%5$d\n"
                .formatted(
                    ++lastOrder,
                    END.minusDays(ago),
                    id,
                    habit.country(),
                    total,
                    items.apply(id, lastOrder)));
      }
      for (int campaign = 1; campaign <= 8 && 15 * campaign < habit.joined() - 20; campaign++) {
        boolean opened = random.nextDouble() < habit.openRate();
        boolean clicked =
            opened && random.nextDouble() < (weakCampaign && campaign == 2 ? 0.05 : 0.4);
        mail.append(
            "Letter %d,%s,%d,%s,%s\n"
                .formatted(campaign, END.minusDays(15L * campaign), id, opened, clicked));
      }
    }
    return this;
  }

  PlainShop withUsualCustomers() {
    return with(200, Habit.USUAL).with(40, new Habit("Italy", 400, 0, 30, 50, 0.4));
  }

  void loadInto(TestShop shop) {
    shop.load(Kind.CUSTOMERS, customers.toString());
    shop.load(Kind.ORDERS, orders.toString());
    shop.load(Kind.CAMPAIGNS, mail.toString());
  }
}
