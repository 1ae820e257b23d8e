package dev.pleat.marketing.sending;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.app.Backup;
import dev.pleat.marketing.campaign.TestLaunchpad;
import dev.pleat.marketing.journey.Restore;
import dev.pleat.route.Paging;
import dev.pleat.sql.Database;
import dev.pleat.testing.TestClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestoreTest {
  @TempDir Path folder;

  private final TestClock clock = TestLaunchpad.noon();

  private static String startingOn(String day) {
    return "{'start':{'type':'schedule','at':'"
        + day
        + "T09:00'},"
        + TestLaunchpad.EMAIL_ONLY.substring(1);
  }

  @Test
  void overdueSendsWaitForAPersonAndLinksSentAfterTheBackupStillUnsubscribe() throws IOException {
    String token;
    try (Database live = Database.sqlite(folder.resolve("pleat.db"))) {
      var shop = new TestLaunchpad(live, clock, Map.of()).withPeople(3);
      shop.launch(startingOn("2026-03-11"));
      shop.launch(startingOn("2026-04-11"));
      Backup.copy(folder, folder.resolve("backup"));
      shop.pass(Duration.ofDays(2));
      String text =
          shop.pad
              .outbox()
              .list(null, null, "c2@", new Paging(0, 1))
              .items()
              .get(0)
              .content()
              .text();
      token = text.replaceAll("(?s).*/r/unsubscribe/([^)]+).*", "$1");
    }

    try (Database restored = Database.sqlite(folder.resolve("backup/pleat.db"))) {
      var shop = new TestLaunchpad(restored, clock, Map.of());
      restored.change(sql -> Restore.pauseCampaigns(sql, clock.instant()));
      shop.settle();
      assertThat(shop.messages("all")).isEmpty();
      assertThat(shop.results("cmp-1").pauseReason()).contains("restored from a backup");
      assertThat(shop.results("cmp-2").state()).isEqualTo("running");
      assertThat(shop.pad.responses().unsubscribe(token).join()).isTrue();

      shop.pad.launches().resume("cmp-1");
      restored.change(sql -> Restore.pauseCampaigns(sql, clock.instant()));
      shop.settle();
      assertThat(shop.got("tpl-1")).containsExactly("1", "3");
    }
  }
}
