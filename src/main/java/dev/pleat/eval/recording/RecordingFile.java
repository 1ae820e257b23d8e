package dev.pleat.eval.recording;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pleat.json.Json;
import dev.pleat.text.Excerpt;
import dev.pleat.tool.Refusal;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.unchecked.Unchecked;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** A file of recordings, which is one set in a report. */
public record RecordingFile(Path path) {
  private static final Pattern EXTENSION = Pattern.compile("(?i)\\.(jsonl|ndjson|json)(\\.gz)?$");

  /** The byte order mark of UTF-16, as ISO 8859-1 reads it. */
  private static final Pattern UTF_16 = Pattern.compile("\u00ff\u00fe|\u00fe\u00ff");

  /**
   * A recording that has not been parsed yet.
   *
   * @param place its file and line
   * @param recording throws a {@link Refusal} if it cannot be replayed
   */
  public record Entry(String place, Supplier<Recording> recording) {}

  public static boolean hasItsExtension(Path path) {
    return EXTENSION.matcher(path.toString()).find();
  }

  /** Whether a file holds recordings. A {@code .json} file may be a scenario instead. */
  public static boolean holdsRecordings(Path path) {
    if (!path.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
      return hasItsExtension(path);
    }
    try (JsonParser parser = Json.MAPPER.createParser(path.toFile())) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        return true;
      }
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        if (field.equals("messages")) {
          return true;
        }
        parser.nextToken();
        parser.skipChildren();
      }
      return false;
    } catch (IOException unreadable) {
      // Whoever reads it next reports the cause.
      return false;
    }
  }

  /** The file's name without its extension. */
  public String set() {
    return EXTENSION.matcher(path.getFileName().toString()).replaceFirst("");
  }

  /** Its recordings, read one at a time. A part that cannot be read is an entry that refuses. */
  public Multi<Entry> entries() {
    AtomicInteger line = new AtomicInteger();
    boolean byLine = !path.toString().matches("(?i).*\\.json(\\.gz)?");
    return Multi.createFrom()
        .resource(
            Unchecked.supplier(this::open),
            input ->
                Multi.createFrom()
                    .items(
                        Unchecked.supplier(
                            () -> byLine ? lines(input, line) : values(input, line))))
        .withFinalizer(Unchecked.consumer(InputStream::close))
        .onCompletion()
        .ifEmpty()
        .continueWith(refused(1, "The file holds no recording."))
        .onFailure()
        .recoverWithItem(failure -> unreadable(failure, line.get() + 1));
  }

  private InputStream open() throws IOException {
    InputStream file = Files.newInputStream(path);
    try {
      return path.toString().matches("(?i).*\\.gz") ? new GZIPInputStream(file) : file;
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  /** ISO 8859-1 keeps each line's bytes, so that a bad byte costs its own line and no other. */
  private Stream<Entry> lines(InputStream input, AtomicInteger line) {
    return new BufferedReader(new InputStreamReader(input, ISO_8859_1))
        .lines()
        .filter(text -> line.incrementAndGet() > 0 && !text.isBlank())
        .map(text -> ofLine(line.get(), text));
  }

  private Entry ofLine(int line, String bytes) {
    if (UTF_16.matcher(bytes).lookingAt()) {
      throw Refusal.invalid("The file is UTF-16. Save it as UTF-8.");
    }
    try {
      return entry(line, Json.MAPPER.readTree(bytes.getBytes(ISO_8859_1)));
    } catch (IOException e) {
      return unreadable(e, line);
    }
  }

  /** One recording, a list of recordings, or the list of one recording's messages. */
  private Stream<Entry> values(InputStream input, AtomicInteger line) throws IOException {
    ObjectReader reader =
        Json.MAPPER
            .readerFor(JsonNode.class)
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    List<Entry> entries = new ArrayList<>();
    ArrayNode messages = Json.array();
    // The iterator steps into a list at the top of the file.
    try (MappingIterator<JsonNode> values = reader.readValues(input)) {
      while (values.hasNextValue()) {
        int start = values.getParser().currentTokenLocation().getLineNr();
        JsonNode value = values.nextValue();
        line.set(values.getCurrentLocation().getLineNr());
        if (value.has("role")) {
          messages.add(value);
        } else {
          entries.add(entry(start, value));
        }
      }
    } catch (JsonProcessingException e) {
      entries.add(unreadable(e, e.getLocation() == null ? 1 : e.getLocation().getLineNr()));
      return entries.stream();
    }
    if (!messages.isEmpty()) {
      entries.add(entry(1, messages));
    }
    return entries.stream();
  }

  private Entry entry(int line, JsonNode json) {
    return new Entry(path + ":" + line, () -> RecordingParser.parse(json, set() + ":" + line));
  }

  private Entry unreadable(Throwable failure, int line) {
    if (failure instanceof Refusal ofTheFile) {
      return refused(1, ofTheFile.getMessage());
    }
    if (failure instanceof JsonProcessingException json) {
      return refused(line, "It is not valid JSON: " + Excerpt.of(json.getOriginalMessage(), 200));
    }
    Throwable cause = requireNonNullElse(failure.getCause(), failure);
    return refused(line, "The file cannot be read from here on: " + cause.getMessage() + ".");
  }

  private Entry refused(int line, String why) {
    return new Entry(
        path + ":" + line,
        () -> {
          throw Refusal.invalid(why);
        });
  }
}
