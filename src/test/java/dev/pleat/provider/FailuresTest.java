package dev.pleat.provider;

import static dev.pleat.provider.Streams.ENDPOINT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.model.ModelFailure;
import dev.pleat.model.ModelFailure.Kind;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'error':{'message':'Too much.','code':'context_length_exceeded'}}",
        "{'object':'error','message':'The maximum context length is 4096 tokens.','code':400}",
        "{'error':{'code':500,'message':'Context size has been exceeded.'}}",
        "{'error':{'message':'request (9000 tokens) exceeds the available context size'}}",
        "{'type':'error','error':{'message':'prompt is too long: 210000 tokens > 200000 maximum'}}",
        "{'error':{'message':'input length and `max_tokens` exceed context limit'}}",
        "[{'error':{'message':'The input token count (9) exceeds the maximum number allowed'}}]",
        "{'error':'The number of tokens to keep is greater than the context length'}",
        "{'error':{'message':'Provider returned error','metadata':{'raw':'prompt is too long'}}}",
        "{'object':'error','message':{'detail':'Prompt has 9 tokens, too large for model'}}",
        "Input is too long for requested model."
      })
  void anOverflowIsRecognisedUnderAnyStatus(String written) {
    String body = written.replace('\'', '"');

    assertThat(List.of(refused(400, body), refused(500, body), Failures.inStream(ENDPOINT, body)))
        .allMatch(failure -> failure.kind() == Kind.OVERFLOW);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          429 | {'error':{'message':'Rate limit reached: too many tokens a minute.'}}  | TEMPORARY
          429 | {'error':{'message':'Check your plan.','code':'insufficient_quota'}}   | PERMANENT
          429 | {'error':{'message':'Request too large for m on tokens per min.'}}     | OVERFLOW
          429 | {'error':{'details':[{'quotaId':'GenerateRequestsPerDayPerProject'}]}} | PERMANENT
          400 | {'error':{'message':'Your credit balance is too low.'}}                | PERMANENT
          400 | {'error':{'message':'max_tokens is too large.'}}                       | PERMANENT
          401 | Unauthorized                                                           | PERMANENT
          404 | {'detail':'Not Found'}                                                 | PERMANENT
          408 | Timeout                                                                | TEMPORARY
          413 | <html>Too large</html>                                                 | OVERFLOW
          500 | {'error':{'message':'context deadline exceeded'}}                      | TEMPORARY
          501 | Not implemented                                                        | PERMANENT
          529 | {'error':{'type':'overloaded_error','message':'Overloaded'}}           | TEMPORARY
          """)
  void onlyWhatCanSucceedIsWorthRetrying(int status, String body, Kind kind) {
    assertThat(refused(status, body.replace('\'', '"')).kind()).isEqualTo(kind);
  }

  @Test
  void anErrorInsideAStreamGoesByTheStatusThatItCarries() {
    assertThat(Failures.inStream(ENDPOINT, "{\"error\":{\"code\":403}}").kind())
        .isEqualTo(Kind.PERMANENT);
    assertThat(Failures.inStream(ENDPOINT, "{\"error\":{\"code\":502}}").kind())
        .isEqualTo(Kind.TEMPORARY);
  }

  @Test
  void theProvidersOwnWordsAreTakenOutOfAGatewaysWrapper() {
    ObjectNode body = Json.object();
    body.withObject("/error")
        .put("message", "Provider returned error")
        .withObject("/metadata")
        .put("raw", "{\"error\":{\"message\":\"Unknown field: seed\"}}");

    assertThat(refused(400, body.toString()))
        .hasMessageEndingWith("400: Provider returned error: Unknown field: seed");
    assertThat(refused(422, "{\"message\":{\"detail\":[{\"msg\":\"Extra inputs\"}]}}"))
        .hasMessageContaining("Extra inputs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          [{'error':{'code':429,'details':[{'retryDelay': '40s'}]}}]  | 40000
          {'error':{'message':'Please try again in 1m2.5s.'}}         | 62500
          {'error':{'message':'Please try again in 250ms.'}}          | 250
          {'error':{'message':'Please retry after 6 seconds.'}}       | 6000
          """)
  void theWaitIsReadFromTheBody(String written, long millis) {
    String body = written.replace('\'', '"');

    assertThat(List.of(refused(429, body), Failures.inStream(ENDPOINT, body)))
        .allSatisfy(each -> assertThat(each.retryAfter()).contains(Duration.ofMillis(millis)));
  }

  @Test
  void rateLimitsAndOverloadAreBusyAndOtherFaultsAreNot() {
    String overloaded = "{\"error\":{\"type\":\"overloaded_error\"}}";

    assertThat(
            List.of(
                refused(429, ""),
                refused(529, ""),
                refused(500, overloaded),
                Failures.inStream(ENDPOINT, overloaded)))
        .allMatch(ModelFailure::busy);
    assertThat(List.of(refused(500, ""), refused(429, "insufficient_quota")))
        .noneMatch(ModelFailure::busy);
  }

  @Test
  void aProviderCanSayNotToRetry() {
    assertThat(with("x-should-retry", "false").kind()).isEqualTo(Kind.PERMANENT);
  }

  @Test
  void theWaitIsReadInSecondsMillisecondsOrAsADate() {
    String inADay =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusDays(1));

    assertThat(with("retry-after", "3").retryAfter()).contains(Duration.ofSeconds(3));
    assertThat(with("retry-after-ms", "250").retryAfter()).contains(Duration.ofMillis(250));
    assertThat(with("retry-after", inADay).retryAfter().orElseThrow())
        .isBetween(Duration.ofHours(23), Duration.ofHours(24));
    assertThat(with("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT").retryAfter())
        .contains(Duration.ZERO);
    assertThat(with("retry-after", "soon").retryAfter()).isEmpty();
  }

  @Test
  void noPartOfTheKeySurvivesTheShorteningOfALongMessage() {
    for (int padding = 580; padding < 610; padding++) {
      assertThat(refused(401, "x".repeat(padding) + ENDPOINT.key() + "y".repeat(5000)).getMessage())
          .doesNotContain("sk-")
          .hasSizeLessThan(700);
    }
  }

  @Test
  void aShortKeyIsRemovedOnlyWhereItStandsAlone() {
    Endpoint endpoint = new Endpoint(ENDPOINT.url(), "m", "x", Json.object());

    assertThat(endpoint.redact("Unexpected key x.")).isEqualTo("Unexpected key [key].");
    assertThat(ENDPOINT.toString()).doesNotContain(ENDPOINT.key());
  }

  private static ModelFailure refused(int status, String body) {
    return Failures.refused(ENDPOINT, status, name -> null, body);
  }

  private static ModelFailure with(String header, String value) {
    return Failures.refused(ENDPOINT, 429, Map.of(header, value)::get, "");
  }
}
