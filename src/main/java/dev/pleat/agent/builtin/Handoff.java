package dev.pleat.agent.builtin;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.context.MemoryBlock;
import dev.pleat.context.Projection;
import dev.pleat.model.ToolSpec;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.Note;
import dev.pleat.thread.Pointer;
import dev.pleat.thread.Result;
import dev.pleat.thread.Root;
import dev.pleat.thread.ThreadState;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Phase;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Resources;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code phase_handoff}: checks a fold and describes it. It runs once the rest of its batch has
 * finished.
 */
public final class Handoff implements Action {
  public static final String NAME = "phase_handoff";
  private static final int KEY_LENGTH = 60;

  private final Agent agent;

  public Handoff(Agent agent) {
    this.agent = agent;
  }

  record Arguments(
      String nextPhase,
      @JsonPropertyDescription(
              "Notes to keep, each with text or from. A key used again replaces its note")
          @Nullable List<NoteArgument> artifacts,
      @JsonPropertyDescription("Keys of notes to drop") @Nullable List<String> retire,
      @Nullable String reason) {}

  record NoteArgument(
      String key,
      @Nullable String text,
      @JsonPropertyDescription("Copies a value exactly from a result") @Nullable Origin from) {}

  record Origin(
      @JsonPropertyDescription("A handle or a tool's name") String result,
      @JsonPropertyDescription("JSONPath") @Nullable String path) {}

  @Override
  public ToolSpec spec() {
    ObjectNode schema = Schemas.of(Arguments.class);
    ArrayNode names = schema.withObject("/properties/next_phase").putArray("enum");
    agent.phases().forEach(phase -> names.add(phase.name()));
    return new ToolSpec(
        NAME,
        "Ends this phase and starts another. Tool results are cleared; artifacts are kept.",
        schema);
  }

  @Override
  public Timing timing() {
    return Timing.LAST;
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    Arguments handoff = Schemas.bind(arguments, Arguments.class);

    return Multi.createFrom()
        .iterable(requireNonNullElse(handoff.artifacts(), List.<NoteArgument>of()))
        .onItem()
        .transformToUniAndConcatenate(note -> note(note, thread))
        .collect()
        .asList()
        .invoke(notes -> checkRoom(notes, retired(handoff), thread))
        .chain(
            notes ->
                cited(notes, thread)
                    .map(pointers -> fold(handoff, notes, pointers, thread.state())));
  }

  private static List<String> retired(Arguments handoff) {
    return requireNonNullElse(handoff.retire(), List.of());
  }

  @Override
  public Verdict judge(JsonNode arguments, CallingThread thread) {
    Phase next = agent.phase(Schemas.bind(arguments, Arguments.class).nextPhase()).orElseThrow();
    List<String> passed = thread.state().activeTurn().gates();
    String missing =
        next.requires().stream()
            .filter(gate -> !passed.contains(gate))
            .map(this::whereToRun)
            .collect(joining(", "));
    return missing.isEmpty()
        ? Verdict.UNOPPOSED
        : Verdict.deny(
            Verdict.Ground.GATE,
            "Phase %s is closed until this has succeeded in this turn: %s."
                .formatted(next.name(), missing));
  }

  private String whereToRun(String tool) {
    return agent
        .phaseWith(tool)
        .map(phase -> tool + " (in phase " + phase.name() + ")")
        .orElse(tool);
  }

  private static Uni<Note> note(NoteArgument note, CallingThread thread) {
    String key = Excerpt.of(note.key(), KEY_LENGTH);
    String text = requireNonNullElse(note.text(), "").strip();
    Origin from = note.from();
    boolean copies = from != null && !from.result().isBlank();
    if (key.isEmpty() || (text.isEmpty() && !copies)) {
      throw Refusal.invalid("Each artifact needs a key, and either text or from.");
    }
    if (from == null || !copies) {
      return Uni.createFrom().item(new Note(key, text));
    }
    String path = requireNonNullElse(from.path(), "");
    return thread
        .stored(from.result())
        .map(
            stored ->
                path.isBlank()
                    ? stored.text()
                    : JsonPaths.text(JsonPaths.select(JsonPaths.parse(stored), path)))
        .map(value -> new Note(key, text.isEmpty() ? value : text + " " + value));
  }

  private static void checkRoom(List<Note> added, List<String> retired, CallingThread thread) {
    Root root = thread.state().root();
    List<Note> after = root.notesWith(added, retired);
    if (!MemoryBlock.fits(after, thread.shares())) {
      String retirable =
          root.notes().stream()
              .filter(after::contains)
              .map(each -> each.key() + " (" + MemoryBlock.bytes(List.of(each)) + " bytes)")
              .collect(joining(", "));
      throw Refusal.conflict(
          "The notes would take %d bytes, and there is room for %d bytes or %d tokens. Shorten them, or cite a result's handle in place of its text.%s"
              .formatted(
                  MemoryBlock.bytes(after),
                  thread.shares().noteBytes(),
                  thread.shares().notes(),
                  retirable.isEmpty()
                      ? ""
                      : " You could retire: "
                          + retirable
                          + ". recall still finds a retired note."));
    }
  }

  /** The resources that the notes cite. One that does not exist refuses the handoff. */
  private static Uni<List<Pointer>> cited(List<Note> notes, CallingThread thread) {
    return Multi.createFrom()
        .iterable(Pointer.citedIn(notes.stream().map(Note::text).collect(joining("\n"))))
        .onItem()
        .transformToUniAndConcatenate(
            id -> ReadResource.find(id, thread).map(Resources.Resource::pointer))
        .collect()
        .asList();
  }

  private static Done fold(
      Arguments handoff, List<Note> notes, List<Pointer> cited, ThreadState state) {
    List<Event.PutAway> left = new ArrayList<>();
    for (Item.Step step : state.transcript().steps()) {
      for (Result result : step.results()) {
        String tool = step.callOf(result).name();
        if (!tool.equals(NAME)) {
          left.add(new Event.PutAway(result.handle(), tool, step.seen(), result.failed()));
        }
      }
    }
    Event.Folded fold =
        new Event.Folded(
            state.root().phase(),
            handoff.nextPhase(),
            handoff.reason(),
            notes,
            state.root().notes().stream()
                .map(Note::key)
                .filter(retired(handoff)::contains)
                .toList(),
            left,
            Projection.regions(state).total(),
            0);
    return new Done(
        new Outcome("Now in phase " + handoff.nextPhase() + ".", false, cited, null), fold);
  }
}
