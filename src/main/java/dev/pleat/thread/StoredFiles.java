package dev.pleat.thread;

import static java.util.Objects.requireNonNull;

import dev.pleat.json.Json;
import dev.pleat.model.Media;
import dev.pleat.model.Prompt;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Keeps files among a store's results, so that no entry or snapshot holds their bytes. The files of
 * the message or result {@code r7} are {@code r7.f1}, {@code r7.f2} and so on.
 */
public final class StoredFiles {
  private static final Pattern HANDLE = Pattern.compile(".+\\.f\\d+");

  private static final Pattern OF_MESSAGE = Pattern.compile("m\\d+\\.f\\d+");

  /** A file's tokens say little of its size, and Anthropic refuses a request of over 32 MB. */
  private static final int MOST_BYTES_IN_A_PROMPT = 15_000_000;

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
    if (media(prompt).isEmpty()) {
      return Uni.createFrom().item(prompt);
    }
    Set<Media> sendable = latestThatFit(media(prompt));
    Prompt fitting =
        prompt.mapMedia(
            file -> Optional.of(file).filter(sendable::contains),
            "later files fill the request, so read it again with query_result");
    return read(List.copyOf(sendable))
        .map(
            found ->
                fitting.mapMedia(
                    file ->
                        found.stream().filter(each -> each.withoutData().equals(file)).findFirst(),
                    "it is no longer stored"));
  }

  private static List<Media> media(Prompt prompt) {
    return prompt.messages().stream().flatMap(message -> message.media().stream()).toList();
  }

  /** A file that was read again is in the request twice, and counts twice. */
  private static Set<Media> latestThatFit(List<Media> files) {
    Set<Media> fitting = new HashSet<>();
    long left = MOST_BYTES_IN_A_PROMPT;
    for (int i = files.size() - 1; i >= 0; i--) {
      Media file = files.get(i);
      long bytes = (long) file.bytes() * Collections.frequency(files, file);
      if ((bytes <= left || fitting.isEmpty()) && fitting.add(file)) {
        left -= bytes;
      }
    }
    return fitting;
  }

  private static String handle(String owner, int number) {
    return owner + ".f" + number;
  }
}
