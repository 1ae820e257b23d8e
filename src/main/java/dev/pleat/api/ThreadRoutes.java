package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.json.Json;
import dev.pleat.route.Paging;
import dev.pleat.thread.Family;
import dev.pleat.thread.Input;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** A user's threads. */
@Path("/v1/threads")
public class ThreadRoutes {
  private static final int MOST_TITLE_CHARS = 200;
  private static final int READS_AT_ONCE = 8;

  private final Engine engine;
  private final Threads threads;
  private final Branches branches;
  private final Caller caller;

  ThreadRoutes(Engine engine, Threads threads, Branches branches, Caller caller) {
    this.engine = engine;
    this.threads = threads;
    this.branches = branches;
    this.caller = caller;
  }

  /**
   * A page of threads.
   *
   * @param complete of a search: false if it stopped before the oldest messages
   */
  public record ThreadList(List<ThreadSummary> items, long total, @Nullable Boolean complete) {}

  /** A thread's new title. */
  @Schema(requiredProperties = "title")
  public record NewTitle(@Nullable String title) {}

  @GET
  public Uni<ThreadList> list(@RestQuery("q") @Nullable String words, @BeanParam Paging paging) {
    User user = caller.user();
    if (words == null || words.isBlank()) {
      return engine
          .log()
          .store()
          .list(user.id(), paging.offset(), paging.limit())
          .chain(page -> summarised(page, user, null));
    }
    return ThreadSearch.run(engine.log(), user.id(), words)
        .chain(found -> summarised(paging.of(found.threads()), user, found.complete()));
  }

  @GET
  @Path("{id}")
  public Uni<ThreadDetail> get(
      @RestPath String id, @RestQuery @DefaultValue("true") boolean messages) {
    User user = caller.user();
    return threads.own(id).chain(thread -> ThreadDetail.of(thread, user, engine, messages));
  }

  /** A title names the conversation, so the thread's branches get it too. */
  @PATCH
  @Path("{id}")
  public Uni<ThreadSummary> rename(@RestPath String id, @Nullable NewTitle body) {
    User user = caller.user();
    String given = body == null ? "" : requireNonNullElse(body.title(), "");
    String title =
        Inbound.text(TextNode.valueOf(given), "A title", MOST_TITLE_CHARS)
            .strip()
            .replaceAll("\\s+", " ");
    return threads
        .own(id)
        .call(
            () ->
                inFamily(
                    id,
                    Family::ids,
                    member ->
                        engine.log().rename(member, title).invoke(ThreadRoutes::checkRenamed)))
        .chain(thread -> ThreadSummary.of(thread, user, engine));
  }

  /** Branches that AG-UI runs made under this id always go with it. */
  @DELETE
  @Path("{id}")
  public Uni<Void> delete(@RestPath String id, @RestQuery("branches") boolean withBranches) {
    Function<Family, List<String>> others =
        family -> newestFirst(withBranches ? family.ids() : family.aliasedAs(id), id);
    return threads
        .own(id)
        .call(() -> inFamily(id, others, engine::delete))
        .chain(() -> engine.delete(id));
  }

  /** Stops the turn in progress, for clients with no socket. */
  @POST
  @Path("{id}/cancel")
  @ResponseStatus(204)
  public Uni<Void> cancel(@RestPath String id, @RestQuery @Nullable String message) {
    return threads
        .own(id)
        .chain(branches::latest)
        .chain(thread -> engine.send(thread, new Input.Cancel(Inbound.newId(), message)))
        .replaceWithVoid();
  }

  /**
   * Takes a message as the socket does, and larger files. It makes the thread only if it names an
   * agent.
   */
  @POST
  @Path("{id}/messages")
  @ResponseStatus(202)
  public Uni<Void> post(@RestPath String id, @Nullable ObjectNode body) {
    User user = caller.user();
    ObjectNode frame = requireNonNullElse(body, Json.object()).put("type", "message");
    Input.Say message = (Input.Say) Inbound.frame(frame, user);
    Uni<ThreadInfo> meant =
        frame.hasNonNull("agent")
            ? threads.meant(user, id, frame.get("agent").asText(), message.text())
            : threads.existing(user, id);
    return meant.chain(thread -> branches.sendOnce(user, thread, message));
  }

  @POST
  @Path("{id}/branches")
  @ResponseStatus(201)
  public Uni<ThreadSummary> branch(@RestPath String id, Branches.@Nullable Wanted body) {
    User user = caller.user();
    return branches
        .make(user, id, requireNonNullElse(body, new Branches.Wanted(null, null, false, null)))
        .chain(branch -> ThreadSummary.of(branch, user, engine));
  }

  private Uni<ThreadList> summarised(Page<ThreadInfo> page, User user, @Nullable Boolean complete) {
    if (page.items().isEmpty()) {
      return Uni.createFrom().item(new ThreadList(List.of(), page.total(), complete));
    }
    return Uni.join()
        .all(page.items().stream().map(thread -> ThreadSummary.of(thread, user, engine)).toList())
        .usingConcurrencyOf(READS_AT_ONCE)
        .andFailFast()
        .map(items -> new ThreadList(items, page.total(), complete));
  }

  private Uni<Void> inFamily(
      String id, Function<Family, List<String>> chosen, Function<String, Uni<?>> act) {
    return engine
        .log()
        .family(id)
        .onItem()
        .transformToMulti(family -> Multi.createFrom().iterable(chosen.apply(family)))
        .call(act)
        .onItem()
        .ignoreAsUni();
  }

  /** In this order, no thread has to hand its text to a branch that is about to go too. */
  private static List<String> newestFirst(List<String> members, String except) {
    List<String> others = new ArrayList<>(members);
    others.remove(except);
    Collections.reverse(others);
    return others;
  }

  private static void checkRenamed(boolean renamed) {
    if (!renamed) {
      throw Refusal.conflict(
          "The thread could not be renamed just now. Try again when its turn has ended.");
    }
  }
}
