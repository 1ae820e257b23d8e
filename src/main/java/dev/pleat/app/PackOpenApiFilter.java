package dev.pleat.app;

import io.smallrye.openapi.api.util.UnusedSchemaFilter;
import dev.pleat.pack.Packs;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import jakarta.inject.Singleton;
import java.util.List;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;

/** Takes the routes of packs that are off, and their schemas, out of {@code /q/openapi}. */
@Singleton
@OpenApiFilter(stages = OpenApiFilter.RunStage.RUNTIME_STARTUP)
public record PackOpenApiFilter(Packs packs) implements OASFilter {
 /** Runs after the routes have gone, because its priority is lower. */
 @Singleton
 @OpenApiFilter(stages = OpenApiFilter.RunStage.RUNTIME_STARTUP, priority = 0)
 public static class UnusedSchemas extends UnusedSchemaFilter {}


  @Override
  public void filterOpenAPI(OpenAPI document) {
    List.copyOf(document.getPaths().getPathItems().keySet()).stream()
        .filter(path -> packs.offAt(path).isPresent())
        .forEach(document.getPaths()::removePathItem);
  }
}
