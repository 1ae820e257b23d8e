package dev.pleat.thread;

import static java.util.Objects.requireNonNull;

import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Prompt;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Keeps files among a store's results, so that no entry or snapshot holds their bytes. The files of
 * the message or result {@code r7} are {@code r7.f1}, {@code r7.f2} and so on.
 */
public final class StoredFiles {
  private static final Pattern HANDLE = Pattern.compile(".+\\.f\\d+");

  private static final Pattern OF_MESSAGE = Pattern.compile("m\\d+\\.f\\d+");

  private final ThreadStore store;
  private final String threadId;

  public StoredFiles(ThreadStore store, String threadId) {
    this.store = store;
    this.threadId = threadId;
  }

  /**
   * Stores the files of a message or a result, and gives them back with their handles. One that has
   * a handle is being read again, and is not stored twice.
   */
  public static List<Media> add(Draft draft, String owner, List<Media> files) {
    List<Media> stored = new ArrayList<>();
    for (Media file : files) {
      String handle = handle(owner, stored.size() + 1);
      if (file.handle() == null) {
        draft.store(handle, Json.write(file.storedAs(handle)));
      }
      stored.add(file.handle() == null ? file.storedAs(handle) : file);
    }
    return stored;
  }

  /** Whether a file came with the user's own message, and not from a tool. */
  public static boolean isAttachment(String handle) {
    return OF_MESSAGE.matcher(handle).matches();
  }

  /** Files as an event holds them. */
  public static List<Media> logged(List<Media> files) {
    return Lists.map(files, Media::withoutData);
  }

  /** The files that an entry brought into the thread or read again, without their data. */
  public static List<Media> in(Entry entry) {
    if (entry.innermost() instanceof Event.TurnStarted started) {
      return started.files();
    }
    return entry.innermost() instanceof Event.ToolFinished done ? done.files() : List.of();
  }

  /** The file with this handle, with its data. */
  public Uni<Optional<Media>> read(String handle) {
    if (!HANDLE.matcher(handle).matches()) {
      return Uni.createFrom().item(Optional.empty());
    }
    return store
        .result(threadId, handle)
        .emitOn(Infrastructure.getDefaultWorkerPool())
        .map(text -> text.map(json -> Json.read(json, Media.class)));
  }

  /** These files with their data, less any that the store no longer has. */
  public Uni<List<Media>> read(List<Media> files) {
    return Multi.createFrom()
        .iterable(files)
        .onItem()
        .transformToUniAndConcatenate(file -> read(requireNonNull(file.handle())))
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow)
        .collect()
        .asList();
  }

  /** The files of a message or a result, with their data. */
  public Uni<List<Media>> of(String owner) {
    return Multi.createBy()
        .repeating()
        .uni(AtomicInteger::new, count -> read(handle(owner, count.incrementAndGet())))
        .until(Optional::isEmpty)
        .map(Optional::orElseThrow)
        .collect()
        .asList();
  }

  /** The prompt as a model is given it: with the data of each image and PDF. */
  public Uni<Prompt> fill(Prompt prompt) {
    List<Media> wanted =
        prompt.messages().stream().flatMap(message -> message.media().stream()).distinct().toList();
    if (wanted.isEmpty()) {
      return Uni.createFrom().item(prompt);
    }
    return read(wanted)
        .map(
            found ->
                prompt.mapMedia(
                    file ->
                        found.stream().filter(each -> each.withoutData().equals(file)).findFirst(),
                    "it is no longer stored"));
  }

  private static String handle(String owner, int number) {
    return owner + ".f" + number;
  }
}
