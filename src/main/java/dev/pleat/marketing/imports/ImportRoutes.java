package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.UriInfo;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Takes files, reports on imports and undoes them. */
@Path("/v1/imports")
@Singleton
public class ImportRoutes {
  private static final int MOST_AT_ONCE = 16;
  private static final int REMEMBERED = 50;

  private final Imports imports;
  private final Map<String, Progress> recent = new LinkedHashMap<>();

  ImportRoutes(Imports imports) {
    this.imports = imports;
  }

  /** The body is the file. An {@code id} of the client's own lets it follow the progress. */
  @POST
  @Path("/{kind}")
  public ImportReport upload(
      @RestPath("kind") String kindKey,
      @RestQuery @Nullable String id,
      @Context UriInfo uri,
      InputStream body) {
    Kind kind = Kind.of(kindKey);
    ImportOptions options = ImportOptions.parse(uri.getQueryParameters());
    Progress progress = begin(requireNonNullElse(id, UUID.randomUUID().toString()), kind);
    try {
      return imports.run(kind, body, options, progress);
    } finally {
      if (progress.running()) {
        progress.failed("The import failed. The server's log says why.", List.of());
      }
    }
  }

  @POST
  @Path("/{kind}/preview")
  public ImportPreview preview(@RestPath String kind, @Context UriInfo uri, InputStream body) {
    return imports.preview(Kind.of(kind), body, ImportOptions.parse(uri.getQueryParameters()));
  }

  /** The imports of every replica, newest first. */
  @GET
  @Path("/history")
  public Page<History.Entry> history(@BeanParam Paging paging) {
    return imports.history().list(paging.offset(), paging.limit());
  }

  /** Only the latest import that stands can be undone, so a repeated request undoes no other. */
  @POST
  @Path("/history/{number}/undo")
  public History.Entry undo(@RestPath long number) {
    return imports.history().undo(number);
  }

  /**
   * This replica's running and recent imports, oldest first, or only the one with an {@code id}.
   */
  @GET
  public synchronized Page<Progress.Snapshot> list(@RestQuery @Nullable String id) {
    List<Progress.Snapshot> items =
        recent.values().stream()
            .map(Progress::snapshot)
            .filter(each -> id == null || id.equals(each.id()))
            .toList();
    return new Page<>(items, items.size());
  }

  private synchronized Progress begin(String id, Kind kind) {
    if (recent.values().stream().filter(Progress::running).count() >= MOST_AT_ONCE) {
      throw new Refusal(
          Refusal.Kind.TOO_MANY, MOST_AT_ONCE + " imports are running. Try again when one ends.");
    }
    if (recent.containsKey(id) && recent.get(id).running()) {
      throw Refusal.conflict("An import with this id is running. Choose another id.");
    }
    if (recent.size() >= REMEMBERED) {
      recent.values().stream()
          .filter(each -> !each.running())
          .findFirst()
          .ifPresent(recent.values()::remove);
    }
    Progress progress = new Progress(id, kind);
    recent.put(id, progress);
    return progress;
  }
}
