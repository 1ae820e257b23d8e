package dev.pleat.store.redis;

import io.vertx.core.net.PemTrustOptions;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.RedisOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The address of Redis, with its credentials and TLS settings. */
public final class RedisAddress {
  private static final Pattern FORM =
      Pattern.compile(
          "rediss?://(?:(?:[\\w.~!$&'()*+;=:-]|%\\p{XDigit}{2})*@)?(?:[\\w.-]+|\\[[\\p{XDigit}:]+])"
              + "(?::\\d{1,5})?(?:/(?<database>\\d{1,4})?)?(?:\\?master=(?<master>[\\w.-]+))?");

  /** Far above what a replica's runs can have in flight, which is a few commands each. */
  private static final int MOST_IN_FLIGHT = 32_768;

  private final List<String> urls;
  private final int database;
  private final String master;
  private final Optional<Path> authority;

  /**
   * Reads the settings, and connects to nothing.
   *
   * @param urls one server, or some sentinels or cluster nodes with commas between
   * @param authority a PEM file of the certificates to trust, in place of the system's
   */
  public RedisAddress(String urls, Optional<Path> authority) {
    this.urls = Stream.of(urls.split(",", -1)).map(String::strip).toList();
    List<Matcher> parsed = this.urls.stream().map(RedisAddress::parse).toList();
    this.database = Integer.parseInt(part(parsed, "database").orElse("0"));
    this.master = part(parsed, "master").orElse("mymaster");
    this.authority = authority;
  }

  int database() {
    return database;
  }

  /** Options for reaching each of the named servers by itself. */
  List<RedisOptions> servers() {
    return urls.stream().map(url -> common().addConnectionString(withoutPath(url))).toList();
  }

  /** Options for reaching the data, given the mode that one of the named servers says it is in. */
  RedisOptions inMode(String mode) {
    RedisOptions options = common();
    String path = database == 0 ? "" : "/" + database;
    urls.forEach(url -> options.addConnectionString(withoutPath(url) + path));
    return switch (mode) {
      case "cluster" -> options.setType(RedisClientType.CLUSTER);
      case "sentinel" -> options.setType(RedisClientType.SENTINEL).setMasterName(master);
      default -> options.setType(RedisClientType.STANDALONE);
    };
  }

  private RedisOptions common() {
    RedisOptions options =
        new RedisOptions()
            .setPoolName("pleat")
            .setPoolRecycleTimeout(-1)
            .setMaxWaitingHandlers(MOST_IN_FLIGHT);
    var net = options.getNetClientOptions().setHostnameVerificationAlgorithm("HTTPS");
    authority.ifPresent(
        file -> net.setTrustOptions(new PemTrustOptions().addCertPath(file.toString())));
    return options;
  }

  /**
   * Also turns {@code password@} into {@code :password@}, because the client ignores the first
   * form.
   */
  private static String withoutPath(String url) {
    return url.replaceFirst("(://[^/?]*).*", "$1").replaceFirst("://([^:]+@)", "://:$1");
  }

  private static Optional<String> part(List<Matcher> urls, String name) {
    return urls.stream().map(url -> url.group(name)).filter(Objects::nonNull).findFirst();
  }

  private static Matcher parse(String url) {
    Matcher parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "A Redis URL has the form redis://user:password@host:6379/0, or rediss:// for TLS, with"
              + " the password percent-encoded. Put commas between several whole URLs.");
    }
    return parts;
  }
}
