package dev.pleat.connector.agentfile;

import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.config.Secrets;
import dev.pleat.json.Json;
import dev.pleat.schedule.Schedule;
import dev.pleat.schedule.Timetable;
import dev.pleat.text.Excerpt;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the {@code schedules} of agent files.
 *
 * @param usualOwner of a schedule that names none
 */
public record ScheduleReader(Map<String, String> environment, String usualOwner) {
  private static final String OFF = "off";
  private static final int LONGEST_NAME = 60;
  private static final Pattern EMAIL = Pattern.compile("[\\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+");

  /** The schedules that are not off. */
  public List<Schedule> readAll(Collection<AgentFile> files) {
    Map<String, Schedule> all = new LinkedHashMap<>();
    for (AgentFile file : files) {
      for (FileEntry entry : file.root().each("schedules")) {
        if (!fill(entry.get("cron")).equalsIgnoreCase(OFF)) {
          Schedule schedule = read(file.id().text(), entry);
          if (all.put(schedule.key(), schedule) != null) {
            throw entry.mistake(
                "Another schedule has the same name and times. Give this one its own name.");
          }
        }
      }
    }
    return List.copyOf(all.values());
  }

  private Schedule read(String agent, FileEntry entry) {
    String message = entry.get("message").text();
    return new Schedule(
        agent,
        Excerpt.of(entry.text("name").orElse(message), LONGEST_NAME),
        times(entry),
        message,
        entry.find("owner").map(this::fill).orElse(usualOwner),
        entry.find("context").map(FileEntry::value).orElseGet(Json::object),
        entry.find("webhook").flatMap(this::webhook).orElse(null),
        entry.find("email").map(this::emails).orElse(List.of()));
  }

  private Timetable times(FileEntry entry) {
    FileEntry cron = entry.get("cron");
    ZoneId zone = entry.find("zone").map(this::zone).orElse(ZoneId.of("UTC"));
    try {
      return new Timetable(fill(cron), zone);
    } catch (IllegalArgumentException e) {
      throw cron.mistake(
          "Write a minute, an hour, a day, a month and a weekday, as in \"0 8 * * MON\", or \"off\". "
              + e.getMessage());
    }
  }

  private ZoneId zone(FileEntry entry) {
    try {
      return ZoneId.of(fill(entry));
    } catch (DateTimeException e) {
      throw entry.mistake("Unknown time zone. Write one such as Europe/London.");
    }
  }

  /** An empty address means none, so that a variable can switch it on. */
  private Optional<Schedule.Webhook> webhook(FileEntry entry) {
    String url = fill(entry.get("url"));
    String secret = fill(entry.get("secret"));
    if (url.isEmpty()) {
      return Optional.empty();
    }
    if (secret.isEmpty()) {
      throw entry.get("secret").mistake("A webhook needs a secret to sign its requests with.");
    }
    try {
      return Optional.of(
          new Schedule.Webhook(HttpRequest.newBuilder(URI.create(url)).build().uri(), secret));
    } catch (IllegalArgumentException e) {
      throw entry.get("url").mistake("Write an address that starts with https:// or http://.");
    }
  }

  private List<String> emails(FileEntry entry) {
    List<String> addresses =
        Stream.of(fill(entry).split(","))
            .map(String::strip)
            .filter(address -> !address.isEmpty())
            .toList();
    if (!addresses.stream().allMatch(EMAIL.asMatchPredicate())) {
      throw entry.mistake("Write email addresses, with commas between them.");
    }
    return addresses;
  }

  /** No tool is given these values, so none has to be hidden in a tool's result. */
  private String fill(FileEntry entry) {
    return new EnvVariables(environment, List.of(), new Secrets()).fill(entry).strip();
  }
}
