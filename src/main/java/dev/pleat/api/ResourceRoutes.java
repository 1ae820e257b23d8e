package dev.pleat.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Toolbox;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestPath;

/** The current state behind a pointer. */
@Path("/v1/resources/{id}")
public class ResourceRoutes {
  private final List<Resources> sources;

  ResourceRoutes(List<Toolbox> toolboxes) {
    this.sources = toolboxes.stream().flatMap(toolbox -> toolbox.resources().stream()).toList();
  }

  @GET
  public Uni<JsonNode> get(@RestPath("id") String reference) {
    String id = Pointer.idOf(reference);
    return Multi.createFrom()
        .iterable(sources)
        .onItem()
        .transformToUniAndConcatenate(source -> source.find(id))
        .filter(Optional::isPresent)
        .map(found -> found.orElseThrow().state())
        .toUni()
        .onItem()
        .ifNull()
        .failWith(() -> Refusal.notFound("There is no resource " + Excerpt.of(id, 64) + "."));
  }
}
