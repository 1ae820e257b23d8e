package dev.pleat.marketing.sending;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** A loopback SMTP server whose replies a test can choose, to stage the faults of real ones. */
public final class SmtpServer implements AutoCloseable {
  /** As a reply: hang up without one. */
  static final String HANG_UP = "";

  /** The reply to a recipient, and to a whole message for one. */
  volatile UnaryOperator<String> onRecipient = address -> "250 OK";

  volatile UnaryOperator<String> onMessage = address -> "250 OK";

  /** The first reply on each connection. Null says nothing, and keeps the connection open. */
  volatile Supplier<String> greeting = () -> "220 ready";

  volatile String onSender = "250 OK";

  /** If set, it offers STARTTLS. */
  volatile SSLSocketFactory startTls;

  /** If set, as {@code user:password}, it takes mail only after this login. */
  volatile String login;

  /** Each login that was tried, and whether it came over TLS. */
  final List<String> logins = new CopyOnWriteArrayList<>();

  private final ServerSocket listener;
  private final List<Mail> taken = new CopyOnWriteArrayList<>();

  record Mail(String to, String data) {
    MimeMessage parsed() throws MessagingException {
      return new MimeMessage(null, new ByteArrayInputStream(data.getBytes(UTF_8)));
    }
  }

  SmtpServer() throws IOException {
    this(ServerSocketFactory.getDefault());
  }

  SmtpServer(ServerSocketFactory sockets) throws IOException {
    listener = sockets.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    background(
        () -> {
          while (true) {
            Socket client = listener.accept();
            background(() -> converse(client));
          }
        });
  }

  String url() {
    return "smtp://127.0.0.1:" + listener.getLocalPort();
  }

  /** Every message that arrived whole, answered or not. */
  List<Mail> taken() {
    return List.copyOf(taken);
  }

  List<String> recipients() {
    return taken.stream().map(Mail::to).toList();
  }

  private void converse(Socket accepted) throws IOException {
    try (accepted) {
      Socket client = accepted;
      var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      String to = "";
      boolean signedIn = login == null;
      String reply = greeting.get();
      if (reply == null) {
        in.readLine();
        return;
      }
      while (!reply.equals(HANG_UP)) {
        client.getOutputStream().write((reply + "\r\n").getBytes(UTF_8));
        if (reply.equals("220 start TLS")) {
          client = startTls.createSocket(client, null, true);
          in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        }
        String line = reply.startsWith("354") ? "." : Objects.toString(in.readLine(), "QUIT");
        if (line.equals(".")) {
          String data = in.lines().takeWhile(each -> !each.equals(".")).collect(joining("\r\n"));
          taken.add(new Mail(to, data));
          reply = onMessage.apply(to);
        } else if (line.startsWith("RCPT")) {
          to = line.replaceAll(".*<|>.*", "");
          reply = onRecipient.apply(to);
        } else if (line.startsWith("AUTH PLAIN ")) {
          String given =
              new String(Base64.getDecoder().decode(line.substring(11)), UTF_8)
                  .substring(1)
                  .replace('\0', ':');
          logins.add(given + (client instanceof SSLSocket ? " over TLS" : " in the clear"));
          signedIn = given.equals(login);
          reply = signedIn ? "235 welcome" : "535 5.7.8 wrong password";
        } else if (line.startsWith("MAIL")) {
          reply = signedIn ? onSender : "530 5.7.0 sign in first";
        } else {
          reply = replyTo(line, client instanceof SSLSocket);
        }
      }
    }
  }

  private String replyTo(String command, boolean secure) {
    return switch (command.split(" ", 2)[0]) {
      case "EHLO" ->
          "250-hello\r\n"
              + (startTls == null || secure ? "" : "250-STARTTLS\r\n")
              + "250 AUTH PLAIN";
      case "STARTTLS" -> "220 start TLS";
      case "DATA" -> "354 go on";
      case "QUIT" -> HANG_UP;
      default -> "250 OK";
    };
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void background(Work work) {
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | UncheckedIOException closed) {
                // The other side, or the test, has gone.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
