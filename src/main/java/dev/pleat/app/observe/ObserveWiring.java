package dev.pleat.app.observe;

import dev.pleat.agent.Engine;
import dev.pleat.api.ServerInfo;
import dev.pleat.app.StartupProblem;
import dev.pleat.thread.Entry;
import dev.pleat.thread.ThreadInfo;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.websockets.next.OpenConnections;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.eclipse.microprofile.config.Config;

/** Passes new log entries to the meters and, if there is a collector, to the tracer. */
@Singleton
class ObserveWiring {
  private final Engine engine;
  private final ToolNames toolNames = new ToolNames();
  private volatile Runnable flush = () -> {};

  ObserveWiring(Engine engine) {
    this.engine = engine;
    observe((thread, entry) -> toolNames.learn(entry.innermost()));
  }

  void measure(@Observes StartupEvent event, MeterRegistry registry, OpenConnections sockets) {
    Gauge.builder("pleat.runs.active", engine::activeRuns).register(registry);
    Gauge.builder("pleat.sockets.open", () -> sockets.stream().count()).register(registry);
    observe(new Meters(registry, toolNames)::take);
  }

  void trace(
      @Observes StartupEvent event,
      TraceSettings settings,
      ServerInfo server,
      Config config,
      Traces traces) {
    if (settings.url().isEmpty()) {
      return;
    }
    Resource service =
        Resource.getDefault().toBuilder()
            .put("service.name", "pleat")
            .put("service.version", server.version())
            .build();
    SdkTracerProvider tracers =
        SdkTracerProvider.builder()
            .setResource(service)
            .addSpanProcessor(
                BatchSpanProcessor.builder(exporter(settings))
                    .setScheduleDelay(Duration.ofSeconds(1))
                    .build())
            .build();
    flush = tracers::close;
    String provider =
        config.getOptionalValue("pleat.model.provider", String.class).orElse("playbook");
    var source = new RunSpans.Source(tracers.get("dev.pleat"), provider, toolNames);
    engine
        .broadcast()
        .observe((thread, before, entries) -> traces.take(source, thread, before, entries));
  }

  @PreDestroy
  void close() {
    flush.run();
  }

  private void observe(BiConsumer<ThreadInfo, Entry> observer) {
    engine
        .broadcast()
        .observe(
            (thread, before, entries) -> entries.forEach(entry -> observer.accept(thread, entry)));
  }

  private static SpanExporter exporter(TraceSettings settings) {
    String url = settings.url().orElseThrow();
    if (!url.matches("https?://\\S+")) {
      throw new StartupProblem("PLEAT_OTLP_URL must be an address such as http://collector:4318.");
    }
    var exporter =
        OtlpHttpSpanExporter.builder()
            .setEndpoint(url.replaceFirst("(/v1/traces)?/?$", "/v1/traces"));
    for (String header : settings.headers().orElse(List.of())) {
      String[] parts = header.split("=", 2);
      if (parts.length < 2) {
        throw new StartupProblem(
            "PLEAT_OTLP_HEADERS is a list of name=value, with commas between.");
      }
      exporter.addHeader(parts[0].strip(), parts[1].strip());
    }
    return exporter.build();
  }
}
