package dev.pleat.marketing.sending;

import dev.pleat.marketing.campaign.TestLaunchpad;
import org.jsoup.Jsoup;

/** Recipients who open their email. */
public final class Readers {
  private Readers() {}

  /** Fetches the image that reports an open, from the message's own HTML. */
  public static void open(TestLaunchpad shop, Outbox.Item message) {
    String token =
        Jsoup.parse(message.content().html())
            .expectFirst("img[src*=/r/open/]")
            .attr("src")
            .replaceAll(".*/", "");
    shop.pad.responses().visited(Links.Purpose.OPEN, token, Visits.IMAGE, "Mail");
  }
}
