package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** A loopback server that stands where Twilio or a push service would, and keeps what it gets. */
public final class HookServer implements AutoCloseable {
  public static final String SID = "AC123";
  public static final String TOKEN = "twilio-token";

  volatile Function<Post, Answer> answers = post -> new Answer(201, "{\"sid\":\"SM1\"}");

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 50);
  private final List<Post> posts = new CopyOnWriteArrayList<>();

  /** A request. */
  public record Post(String path, Headers headers, String body) {
    public String field(String name) {
      return Stream.of(body.split("&"))
          .filter(pair -> pair.startsWith(name + "="))
          .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
          .findFirst()
          .orElseThrow();
    }
  }

  record Answer(int status, String body) {}

  public HookServer() throws IOException {
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          var post =
              new Post(exchange.getRequestURI().getPath(), exchange.getRequestHeaders(), body);
          posts.add(post);
          Answer answer = answers.apply(post);
          exchange.sendResponseHeaders(answer.status(), 0);
          exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
          exchange.close();
        });
    server.start();
  }

  public void answerWith(int status) {
    answers = post -> new Answer(status, "");
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  public List<Post> posts() {
    return List.copyOf(posts);
  }

  public Transport asTwilio() {
    return new Twilio(
        client(),
        new Twilio.Account(url(), SID, TOKEN, "+15005550006"),
        Optional.of("https://pleat.example"));
  }

  public Transport asPush(Clock clock) {
    return new PushWebhook(client(), url(), "push-secret", clock);
  }

  private static HttpClient client() {
    return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
