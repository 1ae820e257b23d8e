package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.sending.Handover.Result;
import io.smallrye.mutiny.Uni;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** SMS through Twilio's Messages API. */
public final class Twilio implements Transport {
  /** The recipient replied STOP; the number is not valid; the number is not a mobile. */
  private static final Set<Integer> SUPPRESSING_ERRORS = Set.of(21610, 21211, 21614);

  private final HttpClient http;
  private final Account account;

  /**
   * Whose messages they are.
   *
   * @param from a phone number, or the id of a messaging service
   */
  public record Account(URI api, String sid, String token, String from) {
    @Override
    public String toString() {
      return sid;
    }
  }

  public Twilio(HttpClient http, Account account) {
    this.http = http;
    this.account = account;
  }

  @Override
  public Uni<Handover> send(Envelope envelope) {
    String form =
        String.join(
            "&",
            field("To", envelope.address()),
            field(account.from().startsWith("MG") ? "MessagingServiceSid" : "From", account.from()),
            field("Body", envelope.content().text()));
    byte[] login = (account.sid() + ":" + account.token()).getBytes(UTF_8);
    HttpRequest request =
        HttpRequest.newBuilder(
                account.api().resolve("/2010-04-01/Accounts/" + account.sid() + "/Messages.json"))
            .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form))
            .build();
    return Uni.createFrom()
        .completionStage(() -> http.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
        .map(Twilio::handover);
  }

  private static Handover handover(HttpResponse<String> response) {
    JsonNode body = Json.parse(response.body()).orElseGet(Json::object);
    String words = body.path("message").asText();
    return SUPPRESSING_ERRORS.contains(body.path("code").asInt())
        ? new Handover(Result.BOUNCED, words)
        : Handover.ofStatus(response.statusCode(), words);
  }

  private static String field(String name, String value) {
    return name + "=" + URLEncoder.encode(value, UTF_8);
  }

  /** Whether Twilio made this request: it signs the address, then the sorted fields. */
  boolean signed(String url, Map<String, List<String>> form, String signature) {
    var text = new StringBuilder(url);
    new TreeMap<>(form)
        .forEach((name, values) -> values.stream().sorted().forEach(v -> text.append(name + v)));
    byte[] expected = Hmac.sign("HmacSHA1", account.token(), text.toString());
    return Hmac.same(Base64.getEncoder().encodeToString(expected), signature);
  }
}
