package dev.pleat.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.Reply;
import java.util.Optional;

/** Builds one reply from the events of one API. */
public interface ReplyReader {
  /** Takes the next event, and returns the visible text that it adds, which is often empty. */
  String accept(JsonNode event);

  /**
   * The reply, once the stream has ended.
   *
   * @return nothing if the provider never said that it had finished
   * @throws ModelFailure if the provider said that it abandoned the reply
   */
  Optional<Reply> finish();
}
