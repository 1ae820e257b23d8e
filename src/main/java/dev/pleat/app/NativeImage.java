package dev.pleat.app;

import com.jayway.jsonpath.internal.function.PathFunctionFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import org.graalvm.nativeimage.hosted.RuntimeResourceAccess;
import picocli.CommandLine.Command;

/**
 * Tells GraalVM what the binary reaches by reflection. It runs only during that build.
 *
 * <p>Pleat's own types are found by their kind, so a new record, enum or command needs no
 * registration. An ordinary class that is written or read as JSON would.
 */
public final class NativeImage implements Feature {

  /** Quarkus turns off GraalVM's own search for service providers. */
  private static final List<String> SERVICES =
      List.of(
          "dev.pleat.pack.Pack",
          "io.agroal.api.AgroalDataSourceProvider",
          "io.opentelemetry.exporter.internal.http.HttpSenderProvider",
          "liqp.spi.TypesSupport");

  @Override
  public void beforeAnalysis(BeforeAnalysisAccess access) {
    access.getApplicationClassPath().stream()
        .filter(Files::isRegularFile)
        .flatMap(jar -> pleatClassesIn(jar).stream())
        .<Class<?>>map(access::findClassByName)
        .filter(NativeImage::isReflectedOn)
        .forEach(NativeImage::open);

    SERVICES.forEach(name -> provide(access.findClassByName(name)));

    // The connection pool makes drivers by name, and arrays by their element type.
    Stream.of("org.sqlite.JDBC", "org.postgresql.Driver")
        .forEach(driver -> construct(access.findClassByName(driver)));
    RuntimeReflection.register(
        io.agroal.pool.ConnectionHandler[].class,
        java.sql.Statement[].class,
        java.sql.ResultSet[].class);

    // JSONPath makes sum(), length() and the like from a table of classes.
    PathFunctionFactory.FUNCTIONS.values().forEach(NativeImage::construct);

    // The JSON Schema validator's messages.
    RuntimeResourceAccess.addResourceBundle(NativeImage.class.getModule(), "jsv-messages");
  }

  /** Jackson reads records, enums and the interfaces over them, and picocli reads the commands. */
  private static boolean isReflectedOn(Class<?> type) {
    return type.isRecord()
        || type.isEnum()
        || type.isSealed()
        || type.isAnnotationPresent(Command.class)
        || type.getPackageName().equals("dev.pleat.app.cli");
  }

  private static void open(Class<?> type) {
    construct(type);
    RuntimeReflection.register(type.getDeclaredMethods());
    RuntimeReflection.register(type.getDeclaredFields());
    RuntimeReflection.registerAllDeclaredMethods(type);
    RuntimeReflection.registerAllDeclaredFields(type);
    RuntimeReflection.registerAllRecordComponents(type);
    RuntimeReflection.registerAllPermittedSubclasses(type);
  }

  private static void construct(Class<?> type) {
    RuntimeReflection.register(type);
    RuntimeReflection.register(type.getDeclaredConstructors());
    RuntimeReflection.registerAllDeclaredConstructors(type);
  }

  private static void provide(Class<?> service) {
    RuntimeResourceAccess.addResource(
        service.getModule(), "META-INF/services/" + service.getName());
    ServiceLoader.load(service, service.getClassLoader()).stream()
        .forEach(provider -> construct(provider.type()));
  }

  private static List<String> pleatClassesIn(Path jar) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith("dev/pleat/") && name.endsWith(".class"))
          .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
