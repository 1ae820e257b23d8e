package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.agent.Engine;
import dev.pleat.api.auth.SignedIn;
import dev.pleat.api.auth.User;
import dev.pleat.async.Capacity;
import dev.pleat.async.OneAtATime;
import dev.pleat.async.Unavailable;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Input;
import dev.pleat.thread.ThreadInfo;
import dev.pleat.tool.Refusal;
import dev.pleat.tool.Token;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.quarkus.websockets.next.CloseReason;
import io.quarkus.websockets.next.WebSocketConnection;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.Cancellable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One client's connection to a thread: its frames in, one at a time, and its feed out. */
final class Session implements Feed.Client {
  private static final Logger LOG = Logger.getLogger(Session.class);

  private static final int POLICY_VIOLATION = 1008;

  private final WebSocketConnection connection;
  private final User user;
  private final Engine engine;
  private final Threads threads;
  private final Branches branches;
  private final String threadId;
  private final Map<String, List<String>> query;
  private final boolean wantsChanges;
  private final OneAtATime inbound = new OneAtATime();

  private final AtomicBoolean ended = new AtomicBoolean();
  private volatile @Nullable Feed feed;
  private volatile Cancellable expiry = () -> {};
  private volatile Cancellable queue = () -> {};

  private Session(WebSocketConnection connection, Engine engine, Threads threads) {
    this.connection = connection;
    this.user = SignedIn.user(connection);
    this.engine = engine;
    this.threads = threads;
    this.branches = new Branches(engine, threads);
    this.threadId = connection.pathParam("threadId");
    this.query =
        new QueryStringDecoder(requireNonNullElse(connection.handshakeRequest().query(), ""), false)
            .parameters();
    this.wantsChanges = has("changes", "true");
  }

  static Session open(WebSocketConnection connection, Engine engine, Threads threads) {
    Session session = new Session(connection, engine, threads);
    session.endWithToken();
    session
        .inbound
        .run(() -> session.follow().onFailure().invoke(failure -> session.end(refusal(failure))))
        .subscribe()
        .with(done -> {}, failure -> {});
    return session;
  }

  /** A ping is answered at once, ahead of the frames that wait. */
  void received(String frame, Sockets.Place place, LargeBodies bodies) {
    if (!place.hold(frame.length())) {
      end(
          "too_many",
          "Too many frames are waiting for their answers. Connect again, and send those that got none.");
      return;
    }
    Uni<Void> answered =
        Inbound.isPing(frame) ? send(List.of(AgUi.event("pong"))) : actInTurn(frame, bodies);
    answered
        .eventually(() -> place.answered(frame.length()))
        .subscribe()
        .with(done -> {}, failure -> LOG.debug("A frame could not be answered", failure));
  }

  /** A large frame also waits for its turn with the replica's other large bodies. */
  private Uni<Void> actInTurn(String frame, LargeBodies bodies) {
    Capacity.Claim claim = bodies.claim(user);
    return inbound
        .run(
            () ->
                ended.get()
                    ? Uni.createFrom().voidItem()
                    : claim.take(frame.length()).chain(() -> act(frame, claim)))
        .eventually(claim::close);
  }

  /** Frames that arrived before the close are still acted on. */
  void closed() {
    expiry.cancel();
    queue.cancel();
    Feed current = feed;
    if (current != null) {
      current.close();
    }
  }

  private void endWithToken() {
    Token token = user.token();
    if (token != null) {
      long left = Math.max(1, Duration.between(Instant.now(), token.expires()).toMillis());
      expiry =
          Uni.createFrom()
              .voidItem()
              .onItem()
              .delayIt()
              .by(Duration.ofMillis(left))
              .subscribe()
              .with(
                  due ->
                      end(
                          "token_expired",
                          "Your token has expired. Connect again with a new one and your last cursor."));
    }
  }

  private Uni<Void> follow() {
    Optional<String> after = parameter("after");
    Optional<Cursor> cursor = after.flatMap(Cursor::parse);
    if (after.isPresent() && cursor.isEmpty()) {
      end(
          "start_over",
          "That is not a cursor of this server's. Drop what you have, and connect again without one.");
      return Uni.createFrom().voidItem();
    }
    Playback playback =
        cursor
            .map(place -> new Playback(threadId, place))
            .orElseGet(() -> new Playback(threadId, 0));
    return thread("")
        .call(thread -> threads.renewToken(user, thread))
        .invoke(() -> start(new Feed(engine, threadId, user, playback, this)))
        .replaceWithVoid();
  }

  /** The thread that this socket is for, or the one that this message would make. */
  private Uni<ThreadInfo> thread(String firstMessage) {
    Uni<?> allowed =
        has("create", "false") ? threads.existing(user, threadId) : Uni.createFrom().voidItem();
    return allowed.chain(
        () -> threads.meant(user, threadId, parameter("agent").orElse(null), firstMessage));
  }

  private void start(Feed started) {
    feed = started;
    if (connection.isOpen()) {
      started.start();
    }
  }

  private Uni<Void> act(String text, Capacity.Claim claim) {
    JsonNode frame = Inbound.parse(text);
    JsonNode id = frame.path("id");

    return Uni.createFrom()
        .deferred(
            () ->
                frame.path("type").asText().equals("branch")
                    ? branches.make(user, threadId, Inbound.branch(frame)).replaceWithVoid()
                    : pass(Inbound.frame(frame, user)))
        .map(
            done ->
                id.isTextual()
                    ? List.of(AgUi.event("accepted").put("id", Excerpt.prefix(id.asText(), 128)))
                    : List.<ObjectNode>of())
        .onFailure()
        .recoverWithItem(
            failure ->
                List.of(
                    id.isTextual()
                        ? refusal(failure).put("id", Excerpt.prefix(id.asText(), 128))
                        : refusal(failure)))
        // A client that does not read its answer must not keep the room from others.
        .invoke(claim::close)
        .chain(answer -> connection.isOpen() ? send(answer) : Uni.createFrom().voidItem());
  }

  private Uni<Void> pass(Input input) {
    return thread(input instanceof Input.Say say ? say.text() : "")
        .chain(thread -> branches.sendOnce(user, thread, input));
  }

  private static ObjectNode refusal(Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return AgUi.error(refusal.kind().name().toLowerCase(Locale.ROOT), refusal.getMessage());
    }
    LOG.warn("A socket could not use a store", failure);
    return AgUi.error(
        "unavailable",
        Unavailable.behind(failure)
                .map(Unavailable::reason)
                .orElse(Unavailable.Reason.AWAY)
                .sentence()
            + " Try again; a message with the same id is never taken twice.");
  }

  /** Writes complete in order, so it is enough to wait for the last. */
  @Override
  public Uni<Void> send(List<ObjectNode> all) {
    List<ObjectNode> frames = new ArrayList<>(all);
    if (!wantsChanges) {
      frames.removeIf(frame -> frame.path("type").asText().equals(Frames.CONSTRAINTS));
    }
    if (frames.isEmpty()) {
      return Uni.createFrom().voidItem();
    }
    for (ObjectNode frame : frames.subList(0, frames.size() - 1)) {
      connection.sendText(Json.write(frame)).subscribe().with(done -> {}, failure -> {});
    }
    return connection.sendText(Json.write(frames.get(frames.size() - 1)));
  }

  @Override
  public void caughtUp() {
    if (has("synced", "true")) {
      send(List.of(AgUi.event("synced"))).subscribe().with(done -> {}, failure -> {});
    }
    if (wantsChanges) {
      queue = QueueFeed.start(engine, threadId, user.id(), this);
      if (connection.isClosed()) {
        queue.cancel();
      }
    }
  }

  @Override
  public void end(String code, String message) {
    end(AgUi.error(code, message));
  }

  private void end(ObjectNode error) {
    if (ended.compareAndSet(false, true)) {
      closed();
      send(List.of(error))
          .ifNoItem()
          .after(Duration.ofSeconds(1))
          .recoverWithUni(Uni.createFrom().voidItem())
          .chain(
              () ->
                  connection.close(new CloseReason(POLICY_VIOLATION, error.path("code").asText())))
          .subscribe()
          .with(done -> {}, failure -> {});
    }
  }

  private boolean has(String name, String value) {
    return parameter(name).filter(value::equals).isPresent();
  }

  private Optional<String> parameter(String name) {
    return query.getOrDefault(name, List.of()).stream()
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
