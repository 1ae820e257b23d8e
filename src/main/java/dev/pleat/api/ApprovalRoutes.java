package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.User;
import dev.pleat.approval.ApprovalIndex;
import dev.pleat.approval.OpenRequest;
import dev.pleat.json.Json;
import dev.pleat.route.Paging;
import dev.pleat.thread.Constraint;
import dev.pleat.thread.Input;
import dev.pleat.thread.Page;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.thread.ThreadState;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/**
 * The requests that wait for one of the caller's roles. They show nothing else of their threads.
 */
@Path("/v1/approvals")
public class ApprovalRoutes {
  private final ApprovalIndex index;
  private final Approvals approvals;
  private final ThreadLog log;
  private final Caller caller;

  ApprovalRoutes(ApprovalIndex index, Approvals approvals, Engine engine, Caller caller) {
    this.index = index;
    this.approvals = approvals;
    this.log = engine.log();
    this.caller = caller;
  }

  /**
   * A request, as its approvers see it.
   *
   * @param user who owns the thread
   * @param interrupts as the owner got them, with the constraints as they stand now
   */
  public record Waiting(
      String id,
      String agent,
      String user,
      Instant askedAt,
      List<String> approvers,
      @Schema(ref = "Interrupts") List<ObjectNode> interrupts) {}

  private record Found(
      ApprovalIndex.Listed listed, ThreadInfo thread, ThreadState state, OpenRequest request) {
    Waiting shown() {
      List<Constraint> constraints = state.root().constraints().pinned();
      return new Waiting(
          listed.id(),
          thread.agent(),
          thread.owner(),
          listed.askedAt(),
          request.approvers(),
          request.questions().stream()
              .map(question -> AgUi.interrupt(question, constraints))
              .toList());
    }
  }

  /** The oldest first. */
  @GET
  public Uni<Page<Waiting>> listApprovals(@BeanParam Paging paging) {
    return list(caller.user(), paging);
  }

  @GET
  @Path("{id}")
  public Uni<Waiting> readApproval(@RestPath String id) {
    return find(caller.user(), id).map(Found::shown);
  }

  /**
   * Takes one answer for all of the request's calls, or AG-UI's {@code resume} with one for each.
   */
  @POST
  @Path("{id}")
  public Uni<Void> answerApproval(@RestPath String id, @Nullable JsonNode body) {
    User user = caller.user();
    JsonNode given = requireNonNullElse(body, Json.object());
    return find(user, id)
        .call(
            found ->
                approvals.answer(
                    user, found.thread(), found.request(), decisions(given, found.request())))
        .chain(found -> index.remove(found.listed()));
  }

  private static List<Input.Decision> decisions(JsonNode body, OpenRequest request) {
    if (body.has("resume")) {
      return Inbound.resume(body.get("resume")).decisions();
    }
    if (body.hasNonNull("editedArgs") && request.questions().size() > 1) {
      throw Refusal.invalid(
          "This request has several calls. To edit one, send resume, with an answer for each.");
    }
    ArrayNode resume = Json.array();
    request
        .questions()
        .forEach(
            question ->
                resume
                    .addObject()
                    .put("interruptId", question.handle())
                    .put("status", "resolved")
                    .set("payload", body));
    return Inbound.resume(resume).decisions();
  }

  /** Reads the page again if closed requests have just been taken off it. */
  private Uni<Page<Waiting>> list(User user, Paging paging) {
    Supplier<Uni<Page<ApprovalIndex.Listed>>> page =
        () -> index.list(user.isLocal() ? null : user.roles(), paging.offset(), paging.limit());
    return page.get()
        .chain(
            listed ->
                Multi.createFrom()
                    .iterable(listed.items())
                    .onItem()
                    .transformToUniAndConcatenate(each -> open(each, user))
                    .filter(Optional::isPresent)
                    .map(found -> found.orElseThrow().shown())
                    .collect()
                    .asList()
                    .chain(
                        open -> {
                          int hidden = listed.items().size() - open.size();
                          Uni<Page<Waiting>> done =
                              Uni.createFrom().item(new Page<>(open, listed.total() - hidden));
                          return hidden == 0
                              ? done
                              : page.get()
                                  .chain(
                                      now ->
                                          now.items().equals(listed.items())
                                              ? done
                                              : list(user, paging));
                        }));
  }

  private Uni<Found> find(User user, String id) {
    return index
        .find(id)
        .chain(
            listed ->
                listed
                    .map(each -> open(each, user))
                    .orElseGet(() -> Uni.createFrom().item(Optional.empty())))
        .map(
            found ->
                found.orElseThrow(
                    () ->
                        Refusal.notFound(
                            "No such request is waiting for you. It may have been answered or withdrawn.")));
  }

  /** Asks the log whether a listed request is open, and takes it off the list if it has closed. */
  private Uni<Optional<Found>> open(ApprovalIndex.Listed listed, User user) {
    return log.store()
        .find(listed.threadId())
        .chain(
            thread -> {
              if (thread.isEmpty()) {
                return index.remove(listed).replaceWith(Optional.empty());
              }
              return log.state(listed.threadId())
                  .chain(
                      state -> {
                        Optional<OpenRequest> request =
                            OpenRequest.of(state)
                                .filter(each -> each.answerId().equals(listed.answerId()));
                        Optional<Found> found =
                            request
                                .filter(each -> user.holdsAny(each.approvers()))
                                .map(each -> new Found(listed, thread.get(), state, each));
                        boolean closed = request.isEmpty() && state.position() >= listed.position();
                        return closed
                            ? index.remove(listed).replaceWith(found)
                            : Uni.createFrom().item(found);
                      });
            });
  }
}
