package dev.pleat.tool;

import io.smallrye.mutiny.Uni;
import java.util.Optional;

/** Where a tool finds the bearer token of the user it runs for. */
public interface UserTokens {
  UserTokens NONE = call -> Uni.createFrom().item(Optional.empty());

  /** The latest token that the thread's owner brought to it, unless that has expired. */
  Uni<Optional<String>> of(Invocation call);
}
