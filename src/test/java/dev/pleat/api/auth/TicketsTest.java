package dev.pleat.api.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import org.junit.jupiter.api.Test;

class TicketsTest {
  private static final Instant NOON = Instant.parse("2026-01-05T12:00:00Z");
  private static final String ANA = "the-token-of-ana";

  private final String ticket = at(0).issue(ANA);

  @Test
  void aTicketCarriesItsCredentialUnseenToAnyReplicaWithTheSecret() {
    assertThat(at(29).redeem(ticket)).isEqualTo(ANA);
    assertThat(new String(Base64.getUrlDecoder().decode(ticket), UTF_8)).doesNotContain(ANA);
    assertThatThrownBy(() -> new Tickets("another", Clock.systemUTC()).redeem(ticket))
        .hasMessageContaining("not a ticket");
  }

  @Test
  void aTicketEndsAfterHalfAMinute() {
    assertThatThrownBy(() -> at(31).redeem(ticket)).hasMessageContaining("expired");
  }

  @Test
  void aTicketThatIsChangedOrCutAnywhereIsRefused() {
    for (int i = 0; i < ticket.length(); i++) {
      String cut = ticket.substring(0, i);
      String changed = cut + (ticket.charAt(i) == 'A' ? 'B' : 'A') + ticket.substring(i + 1);
      assertThatThrownBy(() -> at(0).redeem(cut)).isInstanceOf(NotSignedIn.class);
      assertThatThrownBy(() -> at(0).redeem(changed)).isInstanceOf(NotSignedIn.class);
    }
  }

  private static Tickets at(int seconds) {
    return new Tickets("secret", Clock.fixed(NOON.plusSeconds(seconds), ZoneOffset.UTC));
  }
}
