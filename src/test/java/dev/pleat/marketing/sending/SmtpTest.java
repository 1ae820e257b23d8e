package dev.pleat.marketing.sending;

import static dev.pleat.testing.TestEngine.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pleat.marketing.content.Rendered;
import dev.pleat.marketing.sending.Handover.Result;
import dev.pleat.testing.Programs;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SmtpTest {
  private static final String PASSWORD = "changeit";
  private static final String TRUST = "javax.net.ssl.trustStore";

  private final Vertx vertx = Vertx.vertx();

  @AfterEach
  void close() {
    vertx.close();
    System.clearProperty(TRUST);
    System.clearProperty(TRUST + "Password");
  }

  private Smtp client(String url) {
    return new Smtp(vertx, URI.create(url), "hi@fern.example", Duration.ofSeconds(30));
  }

  private static Result send(Smtp client) {
    var content = new Rendered("Hello", "Hello.", null, List.of(), null);
    var envelope = new Envelope("m1", "1", "c1@example.com", content, Map.of());
    return await(client.send(envelope).onFailure().recoverWithItem(Handover::after)).result();
  }

  /** A refusal closes the pool's only connection, just as the next send asks for one. */
  @Test
  void aSendRightAfterARefusalIsAnswered() throws IOException {
    try (SmtpServer server = new SmtpServer()) {
      server.onRecipient = to -> "451 4.3.0 try later";
      Smtp client = client(server.url());
      for (int i = 0; i < 1_000; i++) {
        assertThat(send(client)).isEqualTo(Result.DEFERRED);
      }
    }
  }

  @Test
  void aTrustedCertificateForAnotherNameGetsNoMail(@TempDir Path folder) throws Exception {
    try (SmtpServer server =
        new SmtpServer(trustedAsLoopbackOnly(folder).getServerSocketFactory())) {
      String url = server.url().replace("smtp:", "smtps:");

      assertThat(send(client(url.replace("127.0.0.1", "localhost")))).isEqualTo(Result.DEFERRED);
      assertThat(server.recipients()).isEmpty();
      assertThat(send(client(url))).isEqualTo(Result.ACCEPTED);
    }
  }

  @Test
  void itSignsInOverTlsWhetherThatIsImplicitOrStarted(@TempDir Path folder) throws Exception {
    SSLContext tls = trustedAsLoopbackOnly(folder);
    try (SmtpServer implicit = new SmtpServer(tls.getServerSocketFactory());
        SmtpServer started = new SmtpServer()) {
      started.startTls = tls.getSocketFactory();
      for (var each : Map.of("smtps://", implicit, "smtp://", started).entrySet()) {
        SmtpServer server = each.getValue();
        server.login = "ann@fern.example:p@ss:wörd";
        String url = server.url().replace("smtp://", each.getKey() + "ann%40fern.example:SECRET@");

        assertThat(send(client(url.replace("SECRET", "wrong")))).isEqualTo(Result.SENDER_REFUSED);
        assertThat(server.recipients()).isEmpty();
        assertThat(send(client(url.replace("SECRET", "p%40ss%3Aw%C3%B6rd"))))
            .isEqualTo(Result.ACCEPTED);
        assertThat(server.logins).isNotEmpty().allMatch(login -> login.endsWith(" over TLS"));
      }
    }
  }

  @Test
  void aRefusalOfMailFromIsAboutTheSenderWhateverItSays() throws IOException {
    try (SmtpServer server = new SmtpServer()) {
      server.onSender = "550 5.1.1 User unknown";
      assertThat(send(client(server.url()))).isEqualTo(Result.SENDER_REFUSED);
    }
  }

  @Test
  void aServerThatNeverGreetsHasCertainlyNotTakenTheMessage() throws IOException {
    try (SmtpServer server = new SmtpServer()) {
      server.greeting = () -> null;
      var impatient =
          new Smtp(vertx, URI.create(server.url()), "hi@fern.example", Duration.ofSeconds(1));
      assertThat(send(impatient)).isEqualTo(Result.DEFERRED);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      BOUNCED        | 550 5.1.1 <sender.author@example.com>: Recipient address rejected: User unknown in relay recipient table
      BOUNCED        | 550 No such user here
      BOUNCED        | 550 5.2.1 The email account that you tried to reach is disabled
      SENDER_REFUSED | 550 Sender verify failed
      SENDER_REFUSED | 550 5.1.1 <hi@fern.example>: Sender address rejected: User unknown
      SENDER_REFUSED | 553 5.1.8 Domain does not exist
      SENDER_REFUSED | 554 5.7.1 Relay access denied
      REFUSED        | 550 Administrative prohibition
      REFUSED        | 550 Requested action not taken: mailbox unavailable
      REFUSED        | 550 5.4.5 Daily sending quota exceeded
      REFUSED        | 552 5.2.2 Mailbox full
      DEFERRED       | 450 4.1.1 User unknown""")
  void onlyEvidenceAboutTheMailboxIsABounce(Result expected, String reply) throws IOException {
    try (SmtpServer server = new SmtpServer()) {
      server.onRecipient = to -> reply;
      assertThat(send(client(server.url()))).isEqualTo(expected);
    }
  }

  private static SSLContext trustedAsLoopbackOnly(Path folder)
      throws IOException, GeneralSecurityException {
    String command =
        "keytool -genkeypair -keyalg EC -dname CN=pleat-test -ext san=ip:127.0.0.1"
            + " -keystore keys.p12 -storepass "
            + PASSWORD;
    Programs.run(folder, List.of(command.split(" ")));
    Path keys = folder.resolve("keys.p12");
    System.setProperty(TRUST, keys.toString());
    System.setProperty(TRUST + "Password", PASSWORD);
    var manager = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    manager.init(
        KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(manager.getKeyManagers(), null, null);
    return tls;
  }
}
