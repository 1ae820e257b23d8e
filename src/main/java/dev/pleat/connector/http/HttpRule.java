package dev.pleat.connector.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.FileTraits;
import dev.pleat.json.Json;
import dev.pleat.rule.Situation;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Verdict;
import dev.pleat.tool.Invocation;
import dev.pleat.tool.Outcome;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Uni;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** Asks a URL for the verdict on a call. Any answer but a verdict is a failure. */
public final class HttpRule implements Function<Situation, Uni<Verdict>> {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
  private static final int MOST_REASON_CHARS = 1_000;

  private final FileEntry entry;
  private final Set<String> tools;
  private final ToolUrl url;
  private final Duration timeout;
  private final HttpApi api;

  public HttpRule(FileEntry entry, Set<String> tools, EnvVariables variables, HttpApi api) {
    this.entry = entry;
    this.tools = tools;
    this.api = api;
    url = new ToolUrl(entry.get("url"), variables);
    timeout = entry.find("timeout").map(FileTraits::duration).orElse(DEFAULT_TIMEOUT);
    if (!url.placeholders().isEmpty()) {
      throw entry.get("url").mistake("A rule's URL has no placeholders: the call is in the body.");
    }
  }

  @Override
  public Uni<Verdict> apply(Situation situation) {
    String body =
        Json.write(
            situation
                .variables(tools)
                .put("tool", situation.tool())
                .put("thread", situation.threadId()));
    Invocation asking =
        new Invocation(
            situation.arguments(),
            situation.threadId(),
            situation.user(),
            UUID.randomUUID().toString(),
            List.of(),
            null,
            situation.sender(),
            "");
    return api.call(
            asking,
            user ->
                new HttpExchange.Request(
                    HttpMethod.POST,
                    url.fill(name -> Json.object(), Json.object()),
                    Map.of("Content-Type", "application/json"),
                    body))
        .ifNoItem()
        .after(timeout)
        .failWith(() -> Refusal.invalid("its server did not answer in time"))
        .map(this::verdict);
  }

  private Verdict verdict(Outcome outcome) {
    if (outcome.failed()) {
      throw Refusal.invalid(outcome.text());
    }
    JsonNode answer = Json.parse(outcome.text()).orElseGet(Json::object);
    String say =
        Excerpt.of(answer.path("say").asText(entry.text("say").orElse("")), MOST_REASON_CHARS);
    return switch (answer.path("then").asText()) {
      case "allow" -> Verdict.UNOPPOSED;
      case "ask" -> Verdict.ask(Verdict.Ground.RULE, say, entry.texts("approvers"));
      case "deny" -> Verdict.deny(Verdict.Ground.RULE, say);
      default -> throw Refusal.invalid("its server's \"then\" was not allow, ask or deny");
    };
  }
}
