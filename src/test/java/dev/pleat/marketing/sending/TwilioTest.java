package dev.pleat.marketing.sending;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TwilioTest {
  /** The example in Twilio's guide to validating requests. */
  @Test
  void itAcceptsTheSignatureThatTwilioPublishes() {
    var account = new Twilio.Account(URI.create("http://127.0.0.1"), "AC1", "12345", "+1");
    Map<String, List<String>> form =
        Map.of(
            "CallSid", List.of("CA1234567890ABCDE"),
            "Caller", List.of("+14158675309"),
            "Digits", List.of("1234"),
            "From", List.of("+14158675309"),
            "To", List.of("+18005551212"));
    String url = "https://mycompany.com/myapp.php?foo=1&bar=2";
    var twilio = new Twilio(HttpClient.newHttpClient(), account, Optional.empty());
    assertThat(twilio.signed(url, form, "RSOYDt4T1cUTdK1PDd93/VVr8B8=")).isTrue();
    assertThat(
            twilio.signed(url.replace(".com", ".com:8443"), form, "RSOYDt4T1cUTdK1PDd93/VVr8B8="))
        .isTrue();
    assertThat(twilio.signed(url + "0", form, "RSOYDt4T1cUTdK1PDd93/VVr8B8=")).isFalse();
  }
}
