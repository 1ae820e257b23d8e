package dev.pleat.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.model.Chunk;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.Reply;
import io.smallrye.mutiny.Multi;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plays a response's body to a reader with no network, so that it can be split anywhere. */
public record Streams(Supplier<ReplyReader> readers) {
  public static final Endpoint ENDPOINT =
      new Endpoint(URI.create("http://127.0.0.1/v1"), "m", "sk-0123456789", Json.object());

  /** JSON written with single quotes, for legibility. */
  public static JsonNode json(String text) {
    return Json.read(text.replace('\'', '"'), JsonNode.class);
  }

  /** A body with one event for each piece of {@link #json}. */
  public static String events(String... events) {
    return Stream.of(events).map(each -> "data: " + json(each) + "\n\n").collect(joining());
  }

  public List<Chunk> chunks(byte[]... pieces) {
    return Multi.createFrom()
        .<Chunk>emitter(
            out -> {
              EventStream events = new EventStream(ENDPOINT, readers.get(), out);
              List.of(pieces).forEach(events::feed);
              events.end();
            })
        .collect()
        .asList()
        .await()
        .indefinitely();
  }

  public Reply reply(String body) {
    List<Chunk> chunks = chunks(body.getBytes(UTF_8));
    return (Reply) chunks.get(chunks.size() - 1);
  }

  public ModelFailure failure(String body) {
    return catchThrowableOfType(ModelFailure.class, () -> reply(body));
  }

  /** Tries each kind of line ending, split in two at every byte and then sent byte by byte. */
  public void assertAtEverySplit(String body, Chunk... expected) {
    for (String ending : List.of("\n", "\r\n", "\r")) {
      byte[] bytes = body.replace("\n", ending).getBytes(UTF_8);
      byte[][] singly = new byte[bytes.length][];
      for (int at = 0; at < bytes.length; at++) {
        assertThat(chunks(Arrays.copyOf(bytes, at), Arrays.copyOfRange(bytes, at, bytes.length)))
            .as("split at %d", at)
            .containsExactly(expected);
        singly[at] = new byte[] {bytes[at]};
      }
      assertThat(chunks(singly)).containsExactly(expected);
    }
  }

  /** Ends the body at every byte before the end of the event that holds the marker. */
  public void assertEveryCutFailsUpTo(String body, String marker) {
    byte[] bytes = body.substring(0, body.indexOf('\n', body.indexOf(marker))).getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at++) {
      byte[] cut = Arrays.copyOf(bytes, at);
      assertThatThrownBy(() -> chunks(cut), "cut at %d", at)
          .isInstanceOfSatisfying(
              ModelFailure.class,
              failure -> assertThat(failure.kind()).isEqualTo(ModelFailure.Kind.TEMPORARY))
          .hasMessageContaining("cut off");
    }
  }
}
