package dev.pleat.marketing.journey;

import java.nio.ByteBuffer;
import java.util.OptionalInt;

/**
 * Draws people into holdouts and A/B groups. A draw depends only on its name and the person, so it
 * is the same on every replica and every entry, and draws with different names are independent.
 */
public final class Lottery {
  private Lottery() {}

  public static boolean holdsOut(String campaign, long customer, int percent) {
    return picks(campaign + "/holdout", customer, percent);
  }

  static boolean picks(String draw, long customer, int percent) {
    return place(draw, customer, 100) < percent;
  }

  /**
   * Which variant of a test a person gets, counting from 0. Empty if they are not in its sample.
   */
  public static OptionalInt variant(String campaign, String step, Step.Test test, long customer) {
    String draw = campaign + "/" + step;
    return picks(draw + "/sample", customer, test.percent())
        ? OptionalInt.of(place(draw + "/variant", customer, test.variants(step).size()))
        : OptionalInt.empty();
  }

  private static int place(String draw, long customer, int places) {
    long ticket = ByteBuffer.wrap(Digest.of(draw + "/" + customer)).getLong();
    return (int) Long.remainderUnsigned(ticket, places);
  }
}
