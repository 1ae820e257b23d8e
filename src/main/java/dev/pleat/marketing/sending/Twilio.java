package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.sending.Handover.Result;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.outbound.Hmac;
import io.smallrye.mutiny.Uni;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SMS through Twilio's Messages API. */
public final class Twilio implements Transport {
  private static final int REPLIED_STOP = 21610;

  /** The number is not valid, is not a mobile, is not in service, or is a landline. */
  private static final Set<Integer> DEAD_NUMBER = Set.of(21211, 21614, 30005, 30006);

  /** The sending number is not valid, cannot send texts, or is not this account's. */
  private static final Set<Integer> BAD_SENDER = Set.of(21212, 21606, 21659, 21660);

  private static final Pattern STOP =
      Pattern.compile("(?i)\\W*(stop|stop ?all|unsubscribe|cancel|end|quit|revoke|opt.?out)\\W*");
  private static final Pattern START = Pattern.compile("(?i)\\W*(start|unstop|yes)\\W*");

  private final HttpClient http;
  private final Account account;
  private final Optional<String> publicUrl;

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

  /** With a public URL, Twilio is asked to report there what became of each message. */
  public Twilio(HttpClient http, Account account, Optional<String> publicUrl) {
    this.publicUrl = publicUrl;
    this.http = http;
    this.account = account;
  }

  @Override
  public Uni<Handover> send(Envelope envelope) {
    String form =
        String.join(
                "&",
                field("To", envelope.address()),
                field(
                    account.from().startsWith("MG") ? "MessagingServiceSid" : "From",
                    account.from()),
                field("Body", envelope.content().text()))
            + publicUrl
                .map(
                    url ->
                        "&" + field("StatusCallback", url + "/r/twilio?message=" + envelope.id()))
                .orElse("");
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
    int code = body.path("code").asInt();
    if (code == REPLIED_STOP) {
      return new Handover(Result.OPTED_OUT, words);
    }
    if (BAD_SENDER.contains(code)) {
      return new Handover(Result.SENDER_REFUSED, words);
    }
    return DEAD_NUMBER.contains(code)
        ? new Handover(Result.BOUNCED, words)
        : Handover.ofStatus(response.statusCode(), words);
  }

  /**
   * Reads a status callback or a recipient's reply.
   *
   * @param message the id in the callback's address
   */
  static List<Report> reports(Map<String, List<String>> form, @Nullable String message) {
    UnaryOperator<String> field = name -> String.join("", form.getOrDefault(name, List.of()));
    String error = field.apply("ErrorCode");
    int code = error.matches("\\d{1,9}") ? Integer.parseInt(error) : 0;
    String status = field.apply("MessageStatus");
    if (status.isEmpty() || status.equals("received")) {
      return keyword(field.apply("OptOutType"), field.apply("Body"))
          .map(kind -> new Report(kind, Channel.SMS, field.apply("From"), null, ""))
          .stream()
          .toList();
    }
    String detail = "Twilio could not deliver it: error " + code + ".";
    return meanings(status, code).stream()
        .map(kind -> new Report(kind, Channel.SMS, field.apply("To"), message, detail))
        .toList();
  }

  private static List<Report.Kind> meanings(String status, int code) {
    if (!status.equals("undelivered") && !status.equals("failed")) {
      return status.equals("delivered") ? List.of(Report.Kind.DELIVERED) : List.of();
    }
    if (code == REPLIED_STOP) {
      return List.of(Report.Kind.STOPPED, Report.Kind.UNDELIVERED);
    }
    return List.of(DEAD_NUMBER.contains(code) ? Report.Kind.BOUNCED : Report.Kind.UNDELIVERED);
  }

  private static Optional<Report.Kind> keyword(String optOutType, String body) {
    if (optOutType.equals("STOP") || STOP.matcher(body).matches()) {
      return Optional.of(Report.Kind.STOPPED);
    }
    return Optional.of(Report.Kind.STARTED)
        .filter(any -> optOutType.equals("START") || START.matcher(body).matches());
  }

  private static String field(String name, String value) {
    return name + "=" + URLEncoder.encode(value, UTF_8);
  }

  /**
   * Whether Twilio made this request. It signs the address, then the sorted fields. Like Twilio's
   * own libraries, this accepts the address with or without its port.
   */
  boolean signed(String url, Map<String, List<String>> form, String signature) {
    var fields = new StringBuilder();
    new TreeMap<>(form)
        .forEach((name, values) -> values.stream().sorted().forEach(v -> fields.append(name + v)));
    String bare = url.replaceFirst("^(https?://[^/]+):\\d+/", "$1/");
    String usual =
        bare.replaceFirst("^https?://[^/]+", url.startsWith("https") ? "$0:443" : "$0:80");
    return Stream.of(url, bare, usual)
        .map(address -> Hmac.sign("HmacSHA1", account.token(), address + fields))
        .anyMatch(expected -> Hmac.same(Base64.getEncoder().encodeToString(expected), signature));
  }
}
