package dev.pleat.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pleat.json.Json;
import dev.pleat.text.Bundled;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import io.smallrye.openapi.api.SmallRyeOpenAPI;
import java.io.ByteArrayInputStream;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.PathItem;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/**
 * Makes {@code /q/openapi} true of the routes that read JSON by hand, or choose their own status.
 * The scanner sees only their signatures, so {@code schemas/openapi.yaml} describes them.
 */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public final class OpenApiCorrections implements OASFilter {
  @Override
  public void filterOpenAPI(OpenAPI document) {
    // Jackson, which SmallRye reads with, does not expand YAML's aliases.
    String plain = Json.write(new Yaml().load(Bundled.text("schemas/openapi.yaml")));
    OpenAPI written =
        SmallRyeOpenAPI.builder()
            .withCustomStaticFile(() -> new ByteArrayInputStream(plain.getBytes(UTF_8)))
            .enableModelReader(false)
            .enableStandardStaticFiles(false)
            .enableAnnotationScan(false)
            .enableStandardFilter(false)
            .build()
            .model();

    written.getComponents().getSchemas().forEach(document.getComponents()::addSchema);
    document
        .getComponents()
        .responses(written.getComponents().getResponses())
        .securitySchemes(written.getComponents().getSecuritySchemes());
    // The empty requirement stands for a server with no sign-in.
    document
        .addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme("bearer"))
        .addSecurityRequirement(OASFactory.createSecurityRequirement());
    document
        .getPaths()
        .getPathItems()
        .forEach(
            (path, item) -> {
              PathItem corrections = written.getPaths().getPathItem(path);
              item.getOperations()
                  .forEach(
                      (method, operation) ->
                          correct(
                              operation,
                              corrections == null
                                  ? null
                                  : corrections.getOperations().get(method)));
            });
  }

  private static void correct(Operation scanned, @Nullable Operation written) {
    if (written != null && written.getRequestBody() != null) {
      scanned.setRequestBody(written.getRequestBody().required(true));
    }
    if (written != null && written.getResponses() != null) {
      scanned.setResponses(written.getResponses());
    }
    scanned.getResponses().removeAPIResponse("400");
    if (scanned.getResponses().getDefaultValue() == null) {
      scanned.getResponses().setDefaultValue(OASFactory.createAPIResponse().ref("Refusal"));
    }
  }
}
