package dev.pleat.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The packaged application, run as its own process on a free loopback port. It sees none of the
 * test's environment. Set {@code -Dpleat.binary} to run a native build instead. The setting {@code
 * JAVA_OPTS} gives either one its options.
 */
public final class PleatServer implements AutoCloseable {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Process process;
  private final Path log;
  private final int port;

  private PleatServer(Process process, Path log, int port) {
    this.process = process;
    this.log = log;
    this.port = port;
  }

  /** Runs {@code serve} and waits until it is ready. */
  public static PleatServer start(Path dataDir, Map<String, String> settings) {
    return start("serve", dataDir, settings);
  }

  public static PleatServer start(String command, Path dataDir, Map<String, String> settings) {
    return launch(List.of(command), dataDir, settings).ready();
  }

  /** Waits until it is ready. */
  public PleatServer ready() {
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(100))
        .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
        .ignoreException(UncheckedIOException.class)
        .until(() -> get("/q/health/ready").statusCode() == 200);
    return this;
  }

  /** Runs any command without waiting for it. */
  public static PleatServer launch(
      List<String> arguments, Path dataDir, Map<String, String> settings) {
    List<String> command = program(settings.getOrDefault("JAVA_OPTS", ""));
    command.addAll(arguments);
    return launch(new ProcessBuilder(command), dataDir, settings);
  }

  /** The same, by another way in, such as a launcher. */
  public static PleatServer launch(
      ProcessBuilder builder, Path dataDir, Map<String, String> settings) {
    try {
      int port = freePort();
      Path log =
          Files.createTempFile(
              Files.createDirectories(Path.of("target", "server-logs")), "pleat", ".log");
      Map<String, String> environment = builder.environment();
      environment.clear();
      environment.put("LANG", "C.UTF-8");
      environment.put("PATH", System.getenv("PATH"));
      environment.put("QUARKUS_HTTP_PORT", String.valueOf(port));
      environment.put("PLEAT_DATA_DIR", dataDir.toString());
      environment.putAll(settings);
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
      return new PleatServer(process, log, Integer.parseInt(environment.get("QUARKUS_HTTP_PORT")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> program(String options) {
    String binary = System.getProperty("pleat.binary");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            binary != null
                ? List.of(binary)
                : List.of(java, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    Stream.of(options.split(" ")).filter(option -> !option.isEmpty()).forEach(command::add);
    if (binary == null) {
      command.add("-jar");
      command.add(Path.of("target", "quarkus-app", "quarkus-run.jar").toAbsolutePath().toString());
    }
    return command;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public Process process() {
    return process;
  }

  /** All that the process has printed. */
  public String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for the process to end by itself. */
  public int exitCode() {
    return process.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
  }

  public HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url() + path)).timeout(Duration.ofMinutes(3));
  }

  public HttpResponse<String> get(String path) {
    return send(request(path));
  }

  /** The body of a GET that must succeed. */
  public JsonNode json(String path) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.read(response.body(), JsonNode.class);
  }

  /** Sends a JSON body. */
  public HttpResponse<String> send(String method, String path, String json) {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json)));
  }

  public HttpResponse<String> post(String path, String type, String body) {
    return send(
        request(path).header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  public HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Ends the process with SIGKILL. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Ends the process with SIGTERM. */
  @Override
  public void close() {
    process.destroy();
    try {
      process.onExit().orTimeout(45, TimeUnit.SECONDS).join();
    } finally {
      process.destroyForcibly();
    }
  }
}
