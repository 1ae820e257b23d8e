package dev.pleat.api.gateway;

import dev.pleat.agent.Engine;
import dev.pleat.json.Json;
import dev.pleat.model.Message;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Bookmarks;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.thread.ThreadStore;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the thread of a request by its history, and posts what is new.
 *
 * <p>Each answer leaves a bookmark under the key of the history that ends with it. A request goes
 * to the last bookmark in its history: into that thread if nothing has followed there, and
 * otherwise into a branch. With no bookmark it starts a thread.
 */
final class Placement {
  private static final int TITLE_LENGTH = 80;
  private static final Duration RETRY_TIME = Duration.ofMinutes(15);

  private final Engine engine;
  private final ThreadStore store;
  private final Bookmarks bookmarks;
  private final Duration life;

  /** A thread at a position. */
  record Place(ThreadInfo thread, long position) {}

  /** A place as it is stored. See {@link Ask#variant}. */
  record Bookmark(String thread, long position, String variant) {}

  /** The places that hold the first so many of a request's messages, the likeliest first. */
  private record Known(int messages, List<Place> places) {}

  Placement(Engine engine, Duration life) {
    this.engine = engine;
    this.store = engine.log().store();
    this.bookmarks = store.bookmarks();
    this.life = life;
  }

  /**
   * Posts a request, and gives the place after which it is taken.
   *
   * @param prepare is given the thread before anything is posted to it
   */
  Uni<Place> post(Ask ask, Function<ThreadInfo, Uni<Void>> prepare) {
    Posting posting = new Posting(ask, prepare);
    return known(ask)
        .chain(
            known ->
                known.isEmpty()
                    ? Uni.createFrom().item(Optional.<Place>empty())
                    : posting.after(known.get()))
        .chain(
            placed ->
                placed.isPresent() ? Uni.createFrom().item(placed.get()) : posting.inNewThread());
  }

  /** Where an equal request was posted whose answer nobody got, as when its replica was killed. */
  Uni<Optional<Place>> unanswered(Ask ask, String key) {
    return bookmarks
        .find("open:" + key)
        .chain(
            values ->
                places(
                    ask,
                    values.stream()
                        .limit(1)
                        .filter(value -> !value.isEmpty())
                        .map(Placement::read)
                        .toList()))
        .map(places -> places.stream().findFirst());
  }

  /** Soon an equal request is no retry but a new one, unless the run waits for a person. */
  Uni<Void> markUnanswered(String key, Place place, boolean awaitsApproval) {
    return bookmarks.add(
        "open:" + key,
        Json.write(new Bookmark(place.thread().id(), place.position(), "")),
        awaitsApproval ? life : RETRY_TIME);
  }

  Uni<Void> markAnswered(String key) {
    return bookmarks.add("open:" + key, "", life);
  }

  /** Leaves the bookmark of an answer that ends at this place. */
  Uni<Void> bookmark(Ask ask, Answer answer, Place end) {
    Message reply = answer.asMessage();
    return bookmarks.add(
        ask.keys().after(reply),
        Json.write(new Bookmark(end.thread().id(), end.position(), ask.variant(reply))),
        life);
  }

  /** An agent's thread records what was done, so it is kept like any other. */
  Uni<Void> renew(ThreadInfo thread) {
    return thread.agent().equals(Agent.RELAY)
        ? bookmarks.expireAfter(thread.id(), life)
        : Uni.createFrom().voidItem();
  }

  private Uni<Optional<Known>> known(Ask ask) {
    if (ask.previous().isPresent()) {
      References.Earlier previous = ask.previous().get();
      if (!previous.thread().agent().equals(ask.agent())) {
        throw Refusal.invalid(
            "previous_response_id names a response of another agent. Send the whole history.");
      }
      int known = ask.messages().get(0) instanceof Message.Assistant ? 1 : 0;
      return Uni.createFrom()
          .item(
              Optional.of(new Known(known, List.of(new Place(previous.thread(), previous.end())))));
    }
    int size = ask.messages().size();
    return Multi.createFrom()
        .items(
            IntStream.range(0, size)
                .map(i -> size - i)
                .filter(count -> ask.messages().get(count - 1) instanceof Message.Assistant)
                .boxed())
        .onItem()
        .transformToUniAndConcatenate(
            count ->
                bookmarks
                    .find(ask.keys().of(count))
                    .chain(
                        values ->
                            places(
                                ask,
                                candidates(
                                    ask, count, values.stream().map(Placement::read).toList())))
                    .map(places -> new Known(count, places)))
        .filter(known -> !known.places().isEmpty())
        .toUni()
        .map(Optional::ofNullable);
  }

  /**
   * Threads that have said the same are the same, if the caller runs every tool. But an agent's
   * thread holds results that the caller never saw, so it is used only if no other could be meant.
   */
  private static List<Bookmark> candidates(Ask ask, int count, List<Bookmark> found) {
    String variant = ask.variant(ask.messages().get(count - 1));
    List<Bookmark> named =
        found.stream().filter(each -> each.thread().equals(ask.named())).limit(1).toList();
    List<Bookmark> alike = found.stream().filter(each -> each.variant().equals(variant)).toList();
    List<Bookmark> best =
        Stream.of(named, alike, found).filter(some -> !some.isEmpty()).findFirst().orElse(found);
    boolean certain = !named.isEmpty() || (best.size() == 1 && found.size() < Bookmarks.KEPT);
    return ask.relayed() || certain ? best : List.of();
  }

  /** Those whose threads still exist. */
  private Uni<List<Place>> places(Ask ask, List<Bookmark> marks) {
    return Multi.createFrom()
        .iterable(marks)
        .onItem()
        .transformToUniAndConcatenate(
            mark ->
                store
                    .find(mark.thread())
                    .map(
                        found ->
                            found
                                .filter(
                                    thread ->
                                        thread.owner().equals(ask.owner())
                                            && thread.agent().equals(ask.agent()))
                                .map(thread -> new Place(thread, mark.position()))))
        .filter(Optional::isPresent)
        .map(Optional::orElseThrow)
        .collect()
        .asList();
  }

  private static Bookmark read(String value) {
    return Json.read(value, Bookmark.class);
  }

  /** The attempts to post one request. */
  private final class Posting {
    private final Ask ask;
    private final Function<ThreadInfo, Uni<Void>> prepare;

    Posting(Ask ask, Function<ThreadInfo, Uni<Void>> prepare) {
      this.ask = ask;
      this.prepare = prepare;
    }

    Uni<Optional<Place>> after(Known known) {
      return Multi.createFrom()
          .iterable(known.places())
          .onItem()
          .transformToUniAndConcatenate(
              place ->
                  store
                      .read(place.thread().id(), place.position(), 1)
                      .chain(
                          later ->
                              later.isEmpty()
                                  ? at(place, known.messages())
                                  : Uni.createFrom().item(Optional.<Place>empty())))
          .filter(Optional::isPresent)
          .toUni()
          .onItem()
          .ifNull()
          .switchTo(() -> inBranch(known.places().get(0), known.messages()));
    }

    Uni<Place> inNewThread() {
      String first =
          ask.messages().stream()
              .filter(Message.User.class::isInstance)
              .map(Message::text)
              .findFirst()
              .orElse("");
      ThreadInfo thread =
          new ThreadInfo(
              RunId.newThreadId(),
              ask.agent(),
              ask.owner(),
              Excerpt.of(first, TITLE_LENGTH),
              Instant.now());
      return renew(thread).chain(() -> at(new Place(thread, 0), 0)).map(Optional::orElseThrow);
    }

    /** Empty if no branch can be made and the request holds all that a new thread needs. */
    private Uni<Optional<Place>> inBranch(Place source, int known) {
      return engine
          .fork(source.thread(), source.position(), RunId.newThreadId(), null)
          .onFailure(failure -> failure instanceof Refusal && ask.previous().isEmpty())
          .recoverWithNull()
          .onItem()
          .ifNotNull()
          .transformToUni(
              branch ->
                  renew(branch)
                      .chain(() -> engine.log().state(branch.id()))
                      .chain(state -> at(new Place(branch, state.position()), known)))
          .replaceIfNullWith(Optional.empty());
    }

    /** Of all the requests that follow one place, the inbox takes only the first. */
    private Uni<Optional<Place>> at(Place place, int known) {
      Input input =
          new Input.History(
              place.position(),
              ask.setup(),
              ask.messages().subList(known, ask.messages().size()),
              ask.sender());
      return prepare
          .apply(place.thread())
          .chain(() -> engine.send(place.thread(), input))
          .map(first -> first ? Optional.of(place) : Optional.empty());
    }
  }
}
