package dev.pleat.api.auth;

import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which web pages may use this server from a visitor's browser: its own, and those of the origins
 * that the operator lists.
 */
public final class Sites {
  private static final Pattern ORIGIN =
      Pattern.compile("https?://([a-z0-9._-]+|\\[[0-9a-f:]+])(:\\d{1,5})?");
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?");

  private final List<String> others;
  private final boolean loopbackOnly;

  /**
   * Reads the operator's list.
   *
   * @param loopbackOnly whether a request must name a loopback host. With no sign-in, this prevents
   *     DNS rebinding.
   * @throws IllegalArgumentException if an entry is not an origin
   */
  public Sites(List<String> others, boolean loopbackOnly) {
    this.others = others.stream().map(Sites::asBrowsersWriteIt).toList();
    this.loopbackOnly = loopbackOnly;
  }

  public boolean isListed(String origin) {
    return others.contains(origin);
  }

  /**
   * Refuses a request that another site's page made.
   *
   * @param origin absent when the client is not a browser, or a page reads from its own server
   */
  public void check(String host, @Nullable String origin) {
    String name = host.toLowerCase(Locale.ROOT);
    if (loopbackOnly && !LOOPBACK.matcher(name).matches()) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "With no sign-in, Pleat answers only as localhost or 127.0.0.1. Set PLEAT_API_KEY to use another name.");
    }
    // Behind a proxy that ends TLS, the page's scheme is not the request's.
    if (origin != null
        && !isListed(origin)
        && !origin.replaceFirst("^https?://", "").equals(name)) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          "Pages from %s may not use this server. PLEAT_ALLOWED_ORIGINS lists those that may."
              .formatted(Excerpt.of(origin, 100)));
    }
  }

  /** A content security policy that lets only the same pages put the console in a frame. */
  public String framePolicy() {
    return ("frame-ancestors 'self' " + String.join(" ", others)).strip();
  }

  private static String asBrowsersWriteIt(String given) {
    String origin = given.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", "");
    if (!ORIGIN.matcher(origin).matches()) {
      throw new IllegalArgumentException(
          given + " is not an origin such as https://app.example or http://localhost:3000.");
    }
    return origin.replaceFirst(origin.startsWith("https:") ? ":443$" : ":80$", "");
  }
}
