package dev.pleat.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.context.Replay;
import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Prompt;
import dev.pleat.route.Paging;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Ledger;
import dev.pleat.thread.Page;
import dev.pleat.thread.StoredFiles;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadLog;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestMulti;
import org.jboss.resteasy.reactive.RestPath;

/** A thread's past: every call, its exact prompt, every fold and every whole result. */
@Path("/v1/threads/{id}")
public class AuditRoutes {
  private final ThreadLog log;
  private final Threads threads;

  AuditRoutes(Engine engine, Threads threads) {
    this.log = engine.log();
    this.threads = threads;
  }

  @GET
  @Path("calls")
  public Uni<Page<Ledger.Line>> calls(@RestPath String id, @BeanParam Paging paging) {
    return entries(id)
        .collect()
        .in(() -> new Ledger(paging.offset(), paging.limit()), Ledger::take)
        .map(Ledger::page);
  }

  @GET
  @Path("calls/{n}/prompt")
  public Uni<Prompt> prompt(@RestPath String id, @RestPath("n") int number) {
    Replay replay = new Replay();
    return entries(id)
        .map(entry -> replay.take(entry).filter(call -> call.number() == number))
        .filter(Optional::isPresent)
        .map(call -> call.orElseThrow().prompt().get())
        .toUni()
        .onItem()
        .ifNull()
        .failWith(
            () -> Refusal.notFound("This thread has no call " + number + ". Calls count from 1."));
  }

  @GET
  @Path("journal")
  public Uni<Page<ObjectNode>> journal(@RestPath String id, @BeanParam Paging paging) {
    return entries(id)
        .filter(entry -> entry.event() instanceof Event.Folded)
        .map(entry -> Frames.journal((Event.Folded) entry.event()).put("at", entry.at().toString()))
        .collect()
        .asList()
        .map(paging::of);
  }

  /** Always as plain text: a tool's output must never be taken for a page. */
  @GET
  @Path("results/{handle}")
  public Uni<Response> result(@RestPath String id, @RestPath String handle) {
    return threads
        .inspected(id)
        .chain(() -> log.store().result(id, handle))
        .map(
            text ->
                text.orElseThrow(
                    () ->
                        Refusal.notFound(
                            "This thread has no result " + Excerpt.of(handle, 40) + ".")))
        .map(
            text ->
                Response.ok(text, "text/plain;charset=UTF-8")
                    .header("X-Content-Type-Options", "nosniff")
                    .build());
  }

  /** A file's bytes, as a download that a browser may neither reinterpret nor run. */
  @GET
  @Path("files/{handle}")
  public Uni<Response> file(@RestPath String id, @RestPath String handle) {
    return (StoredFiles.isAttachment(handle) ? threads.own(id) : threads.inspected(id))
        .chain(() -> new StoredFiles(log.store(), id).read(handle))
        .map(
            found ->
                found.orElseThrow(
                    () ->
                        Refusal.notFound(
                            "This thread has no file " + Excerpt.of(handle, 40) + ".")))
        .map(
            file ->
                Response.ok(
                        file.content(),
                        file.kind() == Media.Kind.TEXT ? "text/plain;charset=UTF-8" : file.type())
                    .header("Content-Disposition", disposition(file))
                    .header("Content-Security-Policy", "default-src 'none'; sandbox")
                    .header("X-Content-Type-Options", "nosniff")
                    .build());
  }

  private static String disposition(Media file) {
    String name = URLEncoder.encode(file.name(), UTF_8).replace("+", "%20").replace("*", "%2A");
    return name.isEmpty() ? "attachment" : "attachment; filename*=UTF-8''" + name;
  }

  /**
   * The whole log as one JSON document, with each tool's whole result and each file beside its
   * entry. It is streamed.
   */
  @GET
  @Path("export")
  @Produces(MediaType.APPLICATION_OCTET_STREAM)
  public RestMulti<byte[]> export(@RestPath String id) {
    return RestMulti.fromUniResponse(
        threads.inspected(id),
        thread -> exported(thread).map(text -> text.getBytes(UTF_8)),
        thread -> Map.of("Content-Type", List.of(MediaType.APPLICATION_JSON)));
  }

  private Multi<String> exported(ThreadInfo thread) {
    Multi<String> entries =
        log.entries(thread.id(), 0)
            .onItem()
            .transformToUniAndConcatenate(
                entry ->
                    withResult(thread.id(), entry)
                        .chain(json -> withFiles(thread.id(), entry, json))
                        .map(json -> (entry.position() == 1 ? "\n" : ",\n") + json));
    return Multi.createBy()
        .concatenating()
        .streams(
            Multi.createFrom().item("{\"thread\":" + Json.write(thread) + ",\"entries\":["),
            entries,
            Multi.createFrom().item("\n]}\n"));
  }

  private Uni<ObjectNode> withResult(String threadId, Entry entry) {
    ObjectNode json = Json.MAPPER.valueToTree(entry);
    return entry.innermost() instanceof Event.ToolFinished done
        ? log.store()
            .result(threadId, done.result().handle())
            .map(whole -> json.put("whole", whole.orElse("")))
        : Uni.createFrom().item(json);
  }

  private Uni<ObjectNode> withFiles(String threadId, Entry entry, ObjectNode json) {
    return new StoredFiles(log.store(), threadId)
        .read(StoredFiles.in(entry))
        .map(files -> files.isEmpty() ? json : json.set("files", Json.tree(files)));
  }

  private Multi<Entry> entries(String id) {
    return threads.inspected(id).onItem().transformToMulti(thread -> log.entries(id, 0));
  }
}
