package dev.pleat.api.auth;

import dev.pleat.credential.Seal;
import dev.pleat.json.Json;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/**
 * Stand-ins for a credential in a socket's address, where a browser can set no header. A ticket is
 * the credential, encrypted. It opens sockets and nothing else, for half a minute, on any replica
 * that has the same secret.
 */
public final class Tickets {
  static final Duration LIFE = Duration.ofSeconds(30);

  private final Seal seal;
  private final Clock clock;

  record Content(String bearer, Instant until) {}

  public Tickets(String secret, Clock clock) {
    this.seal = new Seal("ticket", secret);
    this.clock = clock;
  }

  String issue(String bearer) {
    return seal.close(Json.write(new Content(bearer, clock.instant().plus(LIFE))));
  }

  /**
   * The credential that a ticket stands for, which must still be checked.
   *
   * @throws NotSignedIn if the ticket is forged or has expired
   */
  public String redeem(String ticket) {
    Content content =
        seal.open(ticket)
            .map(json -> Json.read(json, Content.class))
            .orElseThrow(() -> new NotSignedIn("That is not a ticket from POST /v1/auth/tickets."));
    if (clock.instant().isAfter(content.until())) {
      throw new NotSignedIn("The ticket has expired. Get another from POST /v1/auth/tickets.");
    }
    return content.bearer();
  }
}
