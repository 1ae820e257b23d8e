package dev.pleat.store.redis;

import dev.pleat.json.Json;
import dev.pleat.store.FamilyRecords;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import io.smallrye.mutiny.Uni;
import io.vertx.mutiny.redis.client.Command;
import io.vertx.mutiny.redis.client.Response;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The families of threads, in Redis. Each record is one key, {@code pleat:family:ID}. */
record FamilyKeys(Link link, ThreadKeys threads, Listings listings) implements FamilyRecords {
  private static final Script SWAP = new Script("family/swap.lua");

  @Override
  public Uni<Optional<List<String>>> ownEntries(String threadId, long after, int limit) {
    return threads.entries(threadId, after, limit);
  }

  @Override
  public Uni<Optional<String>> ownResult(String threadId, String handle) {
    return threads.field(threadId, "results", handle);
  }

  @Override
  public Uni<Boolean> keep(String threadId, Map<String, String> texts) {
    return threads
        .run("keep", threadId, ThreadKeys.pairs(texts).toArray())
        .map(Response::toBoolean);
  }

  @Override
  public Uni<Boolean> start(ThreadInfo branch, String familyId, ThreadStore.Write write) {
    Object[] arguments =
        ThreadKeys.withWrite(
            write,
            Json.write(branch),
            branch.owner(),
            ThreadKeys.firstEpoch(),
            familyId,
            write.expected());
    return threads
        .run("branch", branch.id(), arguments)
        .chain(
            reply ->
                ThreadKeys.outcome(reply).equals("MADE")
                    ? listings.put(Listings.Place.in(reply, branch.id())).replaceWith(true)
                    : Uni.createFrom().item(false));
  }

  @Override
  public Uni<Optional<String>> familyId(String threadId) {
    return threads.field(threadId, "thread", "family");
  }

  @Override
  public Uni<Optional<String>> join(String threadId, String familyId) {
    return threads
        .run("join", threadId, familyId)
        .map(reply -> Optional.of(reply.toString()).filter(id -> !id.isEmpty()));
  }

  @Override
  public Uni<String> family(String familyId) {
    return link.send(Command.GET, key(familyId)).map(text -> text == null ? "" : text.toString());
  }

  @Override
  public Uni<Boolean> swap(String familyId, String expected, String next) {
    return SWAP.run(link, List.of(key(familyId)), expected, next).map(Response::toBoolean);
  }

  private static String key(String familyId) {
    return "pleat:family:" + familyId;
  }
}
