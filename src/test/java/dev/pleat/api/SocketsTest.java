package dev.pleat.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SocketsTest {
  private final Sockets sockets = new Sockets(10, 2, 1_000_000);

  private static User user(String id) {
    return new User(id, Set.of(), Json.object(), null);
  }

  @Test
  void oneUserAtTheirLimitKeepsNobodyElseOut() {
    Sockets.Place first = sockets.open(user("ann"));
    sockets.open(user("ann"));

    assertThatThrownBy(() -> sockets.open(user("ann"))).hasMessageContaining("You have 2 sockets");
    sockets.open(user("bob"));
    first.close();
    first.close();
    sockets.open(user("ann"));
    assertThatThrownBy(() -> sockets.open(user("ann"))).hasMessageContaining("You have 2 sockets");
  }

  @Test
  void whenWaitingFramesFillTheirRoomOnlySmallOnesAreTaken() {
    Sockets.Place large = sockets.open(User.LOCAL);
    Sockets.Place other = sockets.open(User.LOCAL);
    Sockets.Place small = sockets.open(User.LOCAL);

    assertThat(large.hold(1_000_000)).isTrue();
    assertThat(other.hold(100_000)).isFalse();
    assertThat(small.hold(100)).isTrue();
    large.answered(1_000_000);
    assertThat(other.hold(100_000)).isTrue();
  }
}
