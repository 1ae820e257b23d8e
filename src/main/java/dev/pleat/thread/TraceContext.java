package dev.pleat.thread;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A place in a distributed trace, as the two headers of W3C Trace Context give it. */
public record TraceContext(String traceparent, @Nullable String tracestate) {
  public static final String PARENT = "traceparent";
  public static final String STATE = "tracestate";

  /** A later version may add fields, and is read as far as version 00 goes. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?!ff|00.{53}.)[0-9a-f]{2}(-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2})(-.*)?");

  private static final Pattern STATE_FORM = Pattern.compile("[ -~]{1,512}");

  /** As the standard asks, a header that is malformed counts as absent. */
  public static Optional<TraceContext> parse(
      @Nullable String traceparent, @Nullable String tracestate) {
    Matcher parts = FORM.matcher(String.valueOf(traceparent));
    boolean hasState = tracestate != null && STATE_FORM.matcher(tracestate).matches();
    return parts.matches()
        ? Optional.of(new TraceContext("00" + parts.group(1), hasState ? tracestate : null))
        : Optional.empty();
  }

  public Map<String, String> headers() {
    return tracestate == null
        ? Map.of(PARENT, traceparent)
        : Map.of(PARENT, traceparent, STATE, tracestate);
  }
}
