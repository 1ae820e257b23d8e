package dev.pleat.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Chunk;
import dev.pleat.model.Reply;
import java.util.Optional;
import java.util.function.Consumer;

/** Builds one reply from the events of one API. */
public interface ReplyReader {
  /** Takes the next event, and passes on the pieces that it adds. They may be empty. */
  void accept(JsonNode event, Consumer<Chunk> out);

  /**
   * The reply, once the stream has ended.
   *
   * @return nothing if the provider never said that it had finished
   * @throws ModelFailure if the provider said that it abandoned the reply
   */
  Optional<Reply> finish();
}
