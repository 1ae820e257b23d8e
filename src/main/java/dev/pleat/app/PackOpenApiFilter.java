package dev.pleat.app;

import dev.pleat.pack.Packs;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import io.smallrye.openapi.api.util.FilterUtil;
import io.smallrye.openapi.api.util.UnusedSchemaFilter;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;

/** Takes the routes of packs that are off, and their schemas, out of {@code /q/openapi}. */
@Singleton
@OpenApiFilter(stages = OpenApiFilter.RunStage.RUNTIME_STARTUP)
public record PackOpenApiFilter(Packs packs) implements OASFilter {

  /** Calls the second filter itself, because SmallRye runs registered filters in no fixed order. */
  @Override
  @SuppressWarnings("removal")
  public void filterOpenAPI(OpenAPI document) {
    List.copyOf(document.getPaths().getPathItems().keySet()).stream()
        .filter(path -> packs.offAt(path).isPresent())
        .forEach(document.getPaths()::removePathItem);
    FilterUtil.applyFilter(new UnusedSchemaFilter(), document);
  }
}
