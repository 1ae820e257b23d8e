package dev.pleat.agent.builtin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code resource}: the current state behind a pointer, or the manifest. */
public final class ReadResource implements Action {
  private static final int SUGGESTED = 5;

  record Arguments(
      @JsonPropertyDescription("Such as seg-1") @Nullable String id,
      @JsonPropertyDescription("JSONPath") @Nullable String path) {}

  @Override
  public ToolSpec spec() {
    return new ToolSpec(
        "resource",
        "Reads the current state behind a resource(...) pointer. With no id, lists this thread's resources.",
        Schemas.of(Arguments.class));
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    Arguments read = Schemas.bind(arguments, Arguments.class);
    if (read.id() == null || read.id().isBlank()) {
      List<Pointer> manifest = thread.state().root().manifest();
      String lines =
          manifest.stream()
              .map(each -> each.reference() + " " + each.name())
              .collect(joining("\n"));
      return Uni.createFrom()
          .item(
              Done.with(
                  Outcome.text(manifest.isEmpty() ? "This thread has no resources yet." : lines)));
    }
    return find(Pointer.idOf(read.id()), thread)
        .map(
            found -> {
              JsonNode part = JsonPaths.select(found.state(), requireNonNullElse(read.path(), "$"));
              return Done.with(Outcome.text(JsonPaths.text(part)).pointingTo(found.pointer()));
            });
  }

  /** The resource with this id, or a refusal that names the nearest real ones. */
  static Uni<Resources.Resource> find(String id, CallingThread thread) {
    Uni<Optional<Resources.Resource>> found =
        thread
            .agent()
            .resources()
            .map(resources -> resources.find(id))
            .orElseGet(() -> Uni.createFrom().item(Optional.empty()));
    return found.map(
        resource -> resource.orElseThrow(() -> unknown(id, thread.state().root().manifest())));
  }

  private static Refusal unknown(String id, List<Pointer> manifest) {
    List<Pointer> recentFirst = new ArrayList<>(manifest);
    Collections.reverse(recentFirst);
    String nearest =
        recentFirst.stream()
            .filter(each -> !each.id().equals(id))
            .sorted(
                Comparator.comparingInt(
                    each -> -Arrays.mismatch(each.id().toCharArray(), id.toCharArray())))
            .limit(SUGGESTED)
            .map(each -> each.reference() + " " + each.name())
            .collect(joining("; "));
    return Refusal.notFound(
        "resource(%s) does not exist. %s"
            .formatted(
                Excerpt.of(id, 64),
                nearest.isEmpty()
                    ? "This thread has no resources yet."
                    : "The nearest are: " + nearest));
  }
}
