package dev.pleat.connector.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.connector.config.AgentFileError;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.ParameterSchemas;
import dev.pleat.connector.config.Secrets;
import dev.pleat.connector.config.ToolSource;
import dev.pleat.connector.http.HeaderTemplates;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.text.FailureReason;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpClient;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Keeps an MCP server's tool list up to date, on a thread of its own. The list is read again when
 * the server says that it changed, when it expires, and until a server that is down comes up.
 */
public final class McpToolSource implements ToolSource {
  private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(60);
  private static final int MAX_TOOLS = 5_000;
  private static final long MIN_PAUSE_MILLIS = 500;
  private static final long MAX_RETRY_MILLIS = 30_000;
  private static final long MIN_FRESH_MILLIS = 60_000;
  private static final long MAX_FRESH_MILLIS = 3_600_000;

  private final FileEntry entry;
  private final Secrets secrets;
  private final McpServer server;
  private final Optional<UserSessions> userSessions;
  private final Semaphore stale = new Semaphore(0);

  /** Holds a mistake if the file is at fault, rather than a server that is down. */
  private final CompletableFuture<Optional<AgentFileError>> firstAttempt =
      new CompletableFuture<>();

  private final Thread watcher = new Thread(this::watch, "mcp-tool-list");
  private volatile Optional<Listing> listing = Optional.empty();
  private volatile Runnable onChange = () -> {};
  private JsonNode lastRead = Json.object();

  public McpToolSource(
      FileEntry entry,
      EnvVariables variables,
      HttpClient http,
      Secrets secrets,
      UserTokens tokens) {
    this.entry = entry;
    this.secrets = secrets;
    server =
        new McpServer(
            entry.key(), McpAddress.of(entry, variables, http), secrets, stale::release, true);
    userSessions = entry.find("url").flatMap(url -> userSessions(url, variables, http, tokens));
  }

  /** Empty if all users can share the session that lists the tools. */
  private Optional<UserSessions> userSessions(
      FileEntry place, EnvVariables variables, HttpClient http, UserTokens tokens) {
    ToolUrl url = new ToolUrl(place, variables);
    url.checkPlaceholders(place);
    HeaderTemplates headers = new HeaderTemplates(entry.each("headers"), variables);
    if (url.placeholders().isEmpty() && !headers.arePersonal()) {
      entry
          .find("list")
          .ifPresent(
              list -> {
                throw list.mistake(
                    "This is for a server whose url or headers hold a user's values. Remove it.");
              });
      return Optional.empty();
    }
    return Optional.of(
        new UserSessions(
            url,
            headers,
            http,
            tokens,
            address -> new McpServer(entry.key(), address, secrets, stale::release, false)));
  }

  /** Does a call's work in the session that is meant for its user. */
  Uni<Outcome> call(Invocation call, Function<McpServer, Uni<Outcome>> work) {
    return userSessions.map(own -> own.call(call, work)).orElseGet(() -> work.apply(server));
  }

  /** Connects. From now, {@link #listing} waits at most this long for the first list. */
  public void start(Duration patience) {
    var unused =
        firstAttempt.completeOnTimeout(
            Optional.empty(), patience.toMillis(), TimeUnit.MILLISECONDS);
    watcher.setDaemon(true);
    watcher.start();
  }

  @Override
  public Optional<Listing> listing() {
    Optional<AgentFileError> mistake = firstAttempt.join();
    if (mistake.isPresent()) {
      throw mistake.get();
    }
    return listing;
  }

  @Override
  public void onChange(Runnable action) {
    onChange = action;
  }

  /** Ends the session and the child process, within a few seconds. */
  public CompletableFuture<?> close() {
    watcher.interrupt();
    return CompletableFuture.allOf(
        server.close(), userSessions.map(UserSessions::close).orElseGet(CompletableFuture::allOf));
  }

  private void watch() {
    long retry = MIN_PAUSE_MILLIS;
    try {
      while (true) {
        stale.drainPermits();
        long wait;
        try {
          wait = refresh();
          retry = MIN_PAUSE_MILLIS;
        } catch (ExecutionException | RuntimeException e) {
          if (retry == MIN_PAUSE_MILLIS) {
            report(e);
          }
          retry = Math.min(retry * 2, MAX_RETRY_MILLIS);
          wait = retry;
        }
        firstAttempt.complete(Optional.empty());
        Thread.sleep(MIN_PAUSE_MILLIS);
        long jitter = ThreadLocalRandom.current().nextLong(wait / 10);
        var unused = stale.tryAcquire(wait + jitter, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException closed) {
      firstAttempt.complete(Optional.empty());
    }
  }

  /** Reads every page of the list, and returns how many milliseconds it stays fresh. */
  private long refresh() throws InterruptedException, ExecutionException {
    ObjectNode read = Json.object();
    ObjectNode tools = read.putObject("tools");
    Set<String> cursors = new HashSet<>();
    String cursor = "";
    long fresh = MAX_FRESH_MILLIS;
    do {
      JsonNode page = page(cursor);
      page.path("tools").forEach(tool -> tools.putIfAbsent(tool.path("name").asText(), tool));
      fresh = Math.min(fresh, page.path("ttlMs").asLong());
      cursor = page.path("nextCursor").asText("");
      if (!cursors.add(cursor) || Math.max(tools.size(), cursors.size()) > MAX_TOOLS) {
        throw new IllegalStateException("its list of tools does not end");
      }
    } while (!cursor.isEmpty());

    McpSession session =
        server.<McpSession>inSession(Uni.createFrom()::item).subscribeAsCompletionStage().get();
    read.put("instructions", session.instructions()).put("headers", session.needsHeaders());
    if (!read.equals(lastRead)) {
      lastRead = read;
      publish(Json.read(secrets.hide(Json.write(read)), JsonNode.class), session.needsHeaders());
    }
    return Math.max(fresh, MIN_FRESH_MILLIS);
  }

  private JsonNode page(String cursor) throws InterruptedException, ExecutionException {
    ObjectNode params = cursor.isEmpty() ? Json.object() : Json.object().put("cursor", cursor);
    return server
        .<JsonNode>inSession(
            session ->
                session
                    .request("tools/list", params, Map.of())
                    .ifNoItem()
                    .after(PAGE_TIMEOUT)
                    .fail())
        .subscribeAsCompletionStage()
        .get();
  }

  private void publish(JsonNode read, boolean needsHeaders) {
    Map<String, ListedTool> tools = new LinkedHashMap<>();
    ParameterSchemas schemas = new ParameterSchemas();
    read.path("tools")
        .forEachEntry(
            (name, tool) ->
                tools.put(name, McpTool.listed(tool, entry, schemas, this, needsHeaders)));
    listing = Optional.of(new Listing(tools, read.path("instructions").asText().strip()));
    onChange.run();
  }

  private void report(Throwable cause) {
    String fix =
        userSessions.isPresent()
            ? "Start the server. If it lists its tools only to those who sign in, put a credential in list.headers."
            : entry.value().has("url")
                ? "Start the server, or correct its url and headers."
                : "Correct its command and env. What it printed is in the log above.";
    String reason = Excerpt.of(secrets.hide(FailureReason.of(cause)), 500);
    String problem = "The MCP server did not list its tools (%s). %s".formatted(reason, fix);
    boolean stopsStartUp =
        server.cannotLaunch() && firstAttempt.complete(Optional.of(entry.mistake(problem)));
    if (!stopsStartUp) {
      entry.warn(problem + " Pleat keeps trying.");
    }
  }
}
