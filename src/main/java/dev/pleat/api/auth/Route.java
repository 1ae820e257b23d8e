package dev.pleat.api.auth;

import dev.pleat.route.Access;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a request needs, by its method and its normalised path. A write to a route that no table
 * lists needs the approver role, so a new route starts out closed.
 */
public record Route(String method, String path, Access access) {
  private static final Pattern SOCKET = Pattern.compile("/v1/threads/[^/]+/ws");

  private static final Map<Access, List<String>> BUILT_IN =
      Map.of(
          Access.PUBLIC,
          List.of("/q/health"),
          Access.USER,
          List.of(
              "/v1/auth",
              "/v1/agents",
              "/v1/approvals",
              "/v1/threads",
              "/v1/facts",
              "/v1/chat/completions",
              "/v1/responses",
              "/v1/messages"),
          Access.IMPORTER,
          List.of("/v1/documents"));

  private static final Pattern FOR_CHAT =
      Pattern.compile(
          "/v1/(auth|server|agents|threads|approvals|models|chat/completions|responses|messages)(/.*)?");

  /** Looks the path up among the built-in routes, then among those of each pack. */
  public static Route of(String method, String path, List<Map<Access, List<String>>> packRoutes) {
    Access access =
        Stream.concat(Stream.of(BUILT_IN), packRoutes.stream())
            .flatMap(table -> Access.to(path, table).stream())
            .findFirst()
            .orElse(Access.APPROVER);
    return new Route(method, path, access);
  }

  /** True for the console's files, and for the routes that say how to sign in and call the API. */
  public boolean needsNoSignIn() {
    boolean file = !path.startsWith("/v1") && !path.startsWith("/q") && !path.contains(";");
    return reads() && (file || path.equals("/v1/auth") || path.equals("/q/openapi"));
  }

  /** Whether the route is open to a user who has no built-in role and may inspect no agent. */
  public boolean isForChat() {
    return FOR_CHAT.matcher(path).matches();
  }

  public boolean isSocket() {
    return method.equals("GET") && SOCKET.matcher(path).matches();
  }

  public boolean isMetrics() {
    return reads() && path.equals("/q/metrics");
  }

  public Optional<Role> role() {
    if (reads() || access == Access.USER) {
      return Optional.empty();
    }

    return Optional.of(access == Access.IMPORTER ? Role.IMPORTER : Role.APPROVER);
  }

  private boolean reads() {
    return method.equals("GET") || method.equals("HEAD");
  }
}
