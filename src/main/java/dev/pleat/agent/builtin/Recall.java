package dev.pleat.agent.builtin;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.context.Tokens;
import dev.pleat.model.Media;
import dev.pleat.model.ToolSpec;
import dev.pleat.thread.Entry;
import dev.pleat.thread.Event;
import dev.pleat.thread.Item;
import dev.pleat.thread.LoggedToolCall;
import dev.pleat.thread.StoredFiles;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Schemas;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * {@code recall}: searches everything that the thread has held. It reads one stored text at a time
 * and keeps only the best passages, so its memory does not grow with the thread.
 */
public final class Recall implements Action {
  static final String NAME = "recall";
  private static final int MOST_HITS = 8;

  /**
   * Calls of these are not searched: they would match the query itself, or show a fold's reason.
   */
  private static final Set<String> UNSEARCHED = Set.of(NAME, Handoff.NAME);

  record Arguments(@JsonPropertyDescription("A few exact words, names or numbers") String query) {}

  /** A text to search, and where it is from. */
  private record Source(long position, String label, String text) {}

  private record Hit(long position, String label, Passage passage) {}

  @Override
  public ToolSpec spec() {
    return new ToolSpec(
        NAME,
        "Searches all that has left your context: messages, tool results and notes.",
        Schemas.of(Arguments.class));
  }

  @Override
  public Uni<Done> run(JsonNode arguments, CallingThread thread) {
    List<String> words = Passage.words(Schemas.bind(arguments, Arguments.class).query());
    if (words.isEmpty()) {
      throw Refusal.invalid("The query needs at least one word or number.");
    }
    long asked =
        thread.state().transcript().requests().stream().mapToLong(Item::position).max().orElse(0);
    Comparator<Hit> bestFirst =
        Comparator.comparingInt((Hit hit) -> hit.passage().score())
            .thenComparingLong(Hit::position)
            .reversed();
    return thread
        .entries()
        .onItem()
        .transformToMultiAndConcatenate(
            entry ->
                entry.position() == asked
                    ? files(entry, thread)
                    : Multi.createBy()
                        .concatenating()
                        .streams(sources(entry, thread), files(entry, thread)))
        .collect()
        .in(
            () -> new ArrayList<Hit>(),
            (best, source) -> {
              Passage.best(source.text(), words)
                  .ifPresent(found -> best.add(new Hit(source.position(), source.label(), found)));
              best.sort(bestFirst);
              best.subList(Math.min(MOST_HITS, best.size()), best.size()).clear();
            })
        .map(hits -> Done.with(Outcome.text(report(hits, thread.pageTokens()))));
  }

  private static Multi<Source> sources(Entry entry, CallingThread thread) {
    Event event = entry.innermost();
    long at = entry.position();
    List<Source> sources = new ArrayList<>();
    if (event instanceof Event.TurnStarted started) {
      String who = entry.event() instanceof Event.Delegated ? "task " : "user's message ";
      sources.add(new Source(at, who + started.handle(), started.text()));
    } else if (event instanceof Event.Replied reply) {
      sources.add(new Source(at, "your reply", reply.text()));
      for (LoggedToolCall call : reply.calls()) {
        if (!UNSEARCHED.contains(call.tool())) {
          String label = "call whose result is " + call.handle();
          sources.add(new Source(at, label, call.tool() + " " + call.arguments()));
        }
      }
    } else if (event instanceof Event.Folded fold) {
      fold.notes()
          .forEach(note -> sources.add(new Source(at, "note", note.key() + ": " + note.text())));
    } else if (event instanceof Event.Compacted compacted && compacted.summarised()) {
      sources.add(new Source(at, "summary", compacted.shown().text()));
    } else if (event instanceof Event.ToolFinished done && !UNSEARCHED.contains(done.tool())) {
      String handle = done.result().handle();
      if (done.mission() != null) {
        sources.add(new Source(at, "mission log", done.mission()));
      }
      Uni<Source> result =
          thread
              .read(handle)
              .map(
                  text ->
                      new Source(at, "result " + handle + " of " + done.tool(), text.orElse("")));
      return Multi.createBy()
          .concatenating()
          .streams(Multi.createFrom().iterable(sources), result.toMulti());
    }
    return Multi.createFrom().iterable(sources);
  }

  /** The name of each file that an entry brought, and the content of each text file. */
  private static Multi<Source> files(Entry entry, CallingThread thread) {
    if (entry.innermost() instanceof Event.ToolFinished done
        && Agent.RESERVED.contains(done.tool())) {
      return Multi.createFrom().empty();
    }
    return Multi.createFrom()
        .iterable(StoredFiles.in(entry))
        .onItem()
        .transformToUniAndConcatenate(
            file -> {
              String handle = requireNonNull(file.handle());
              Uni<String> content =
                  file.kind() == Media.Kind.TEXT
                      ? thread.stored(handle).map(CallingThread.Stored::text)
                      : Uni.createFrom().item(file.type());
              return content.map(
                  text ->
                      new Source(entry.position(), "file " + handle, file.name() + "\n" + text));
            });
  }

  private static String report(List<Hit> hits, int tokens) {
    if (hits.isEmpty()) {
      return "Nothing in this thread matches. Try other words.";
    }
    StringBuilder report =
        new StringBuilder(
            "Best matches first. Read more of a result or a message with query_result.");
    for (Hit hit : hits) {
      String line = "\n- " + hit.label() + ": " + hit.passage().text();
      if (hit.equals(hits.get(0)) || Tokens.fits(report + line, tokens)) {
        report.append(line);
      }
    }
    return report.toString();
  }
}
