package dev.pleat.connector.mcp;

import dev.pleat.connector.http.HeaderTemplates;
import dev.pleat.connector.http.ToolUrl;
import dev.pleat.connector.http.UserValues;
import dev.pleat.json.Json;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.UserTokens;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpClient;
import java.net.URI;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * The sessions with an MCP server whose URL or headers hold a user's values. No two users share
 * one, because a server may keep state in it.
 */
final class UserSessions {
  private static final int MOST_SESSIONS = 1_000;
  private static final Duration LONGEST_IDLE = Duration.ofMinutes(30);

  private final HeaderTemplates headers;
  private final ToolUrl url;
  private final HttpClient http;
  private final UserTokens tokens;
  private final Function<McpAddress, McpServer> connect;

  /** The least recently used comes first. */
  private final Map<Key, Session> sessions = new LinkedHashMap<>(16, 0.75f, true);

  private record Key(String user, URI url, Map<String, String> headers) {}

  /** A session outlives its user's tokens, and always sends the latest. */
  private final class Session {
    final McpServer server;
    volatile Map<String, String> latest = Map.of();
    long usedAt;

    Session(URI address) {
      server = connect.apply(log -> new HttpTransport(http, address, () -> latest));
    }
  }

  UserSessions(
      ToolUrl url,
      HeaderTemplates headers,
      HttpClient http,
      UserTokens tokens,
      Function<McpAddress, McpServer> connect) {
    this.url = url;
    this.headers = headers;
    this.http = http;
    this.tokens = tokens;
    this.connect = connect;
  }

  Uni<Outcome> call(Invocation call, Function<McpServer, Uni<Outcome>> work) {
    return UserValues.with(call, headers, tokens, user -> work.apply(serverFor(user)));
  }

  synchronized CompletableFuture<?> close() {
    return CompletableFuture.allOf(
        sessions.values().stream()
            .map(session -> session.server.close())
            .toArray(CompletableFuture[]::new));
  }

  private synchronized McpServer serverFor(UserValues user) {
    Map<String, String> latest = headers.of(user);
    Key key =
        new Key(user.call().user(), url.fill(user::get, Json.object()), headers.withoutToken(user));
    Session session = sessions.computeIfAbsent(key, absent -> new Session(absent.url()));
    session.latest = latest;
    session.usedAt = System.nanoTime();
    closeUnused();
    return session.server;
  }

  private void closeUnused() {
    for (Iterator<Session> all = sessions.values().iterator(); all.hasNext(); ) {
      Session oldest = all.next();
      if (sessions.size() <= MOST_SESSIONS
          && System.nanoTime() - oldest.usedAt < LONGEST_IDLE.toNanos()) {
        return;
      }
      all.remove();
      var unused = oldest.server.close();
    }
  }
}
