package dev.pleat.marketing.imports;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.imports.ImportOptions.DecimalMark;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Countries;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stores Segment's {@code identify} and {@code track} messages. */
final class MessageLoader {
  private static final Set<String> OWN_TRAITS =
      Set.of("email", "phone", "push_token", "first_name", "last_name", "country", "timezone");

  private static final Map<String, Channel> CONSENT_PROPERTIES =
      Map.of(
          "email_consent",
          Channel.EMAIL,
          "accepts_marketing",
          Channel.EMAIL,
          "accepts_email_marketing",
          Channel.EMAIL,
          "sms_consent",
          Channel.SMS,
          "accepts_sms_marketing",
          Channel.SMS,
          "push_consent",
          Channel.PUSH,
          "in_app_consent",
          Channel.IN_APP);

  private final Job job;
  private final EventLoader events;
  private final Dates dates;
  private final Numbers numbers = new Numbers(text -> DecimalMark.POINT);

  MessageLoader(Job job) throws SQLException {
    this.job = job;
    this.events = new EventLoader(job);
    this.dates =
        new Dates(job.shop().zone(), text -> Dates.settled(text, Optional::empty, job.options()));
  }

  boolean load(JsonNode message) throws SQLException {
    String type = text(message.path("type"));
    if (type.isEmpty()) {
      // Segment's own endpoints take the type from the path.
      type = message.has("event") ? "track" : message.has("traits") ? "identify" : "";
    }
    return switch (type) {
      case "track" -> track(message);
      case "identify" -> identify(message);
      case "page", "screen", "group", "alias" -> false;
      default -> throw new BadRow("The message needs the type identify or track.");
    };
  }

  private boolean track(JsonNode message) throws SQLException {
    String name = Texts.key(text(message.path("event")));
    if (name.isEmpty()) {
      throw new BadRow("The track message has no event.");
    }
    JsonNode properties = message.path("properties");
    String email =
        Texts.email(first(message.at("/context/traits/email"), properties.path("email")));
    String userId = Texts.id(text(message.path("userId")));
    var event =
        new EventLoader.Event(
            messageId(message),
            name,
            time(message),
            revenue(text(properties.path("revenue"))),
            properties.isObject() ? Json.write(properties) : null);
    boolean stored = events.store(userId, email, event);
    if (stored) {
      signUp(message, userId, email);
    }
    return stored;
  }

  /** Takes the consent that an event carries, with the name and the phone number beside it. */
  private void signUp(JsonNode message, @Nullable String userId, @Nullable String email)
      throws SQLException {
    Map<String, String> said = new HashMap<>();
    for (String place : List.of("/context/traits", "/properties")) {
      message
          .at(place)
          .forEachEntry((name, value) -> said.put(Person.attributeName(name), text(value)));
    }
    Map<Channel, Permission> consent = new EnumMap<>(Channel.class);
    CONSENT_PROPERTIES.forEach(
        (name, channel) -> {
          try {
            Permission permission = Permission.read(said.getOrDefault(name, ""));
            // A box that is left unticked at a checkout takes back nothing.
            if (permission == Permission.GIVEN || permission == Permission.WITHDRAWN) {
              consent.merge(channel, permission, Permission::stricter);
            }
          } catch (BadRow unreadable) {
            job.tally().warn("The event's " + name + " was left out. " + unreadable.getMessage());
          }
        });
    Long customer = consent.isEmpty() ? null : job.identities().resolveForeign(userId, email);
    if (customer != null) {
      said.values().removeIf(String::isEmpty);
      String phone =
          consent.containsKey(Channel.SMS) ? Texts.phone(said.getOrDefault("phone", "")) : null;
      new Person(
              email,
              phone,
              null,
              said.get("first_name"),
              said.get("last_name"),
              null,
              null,
              consent,
              null,
              Map.of())
          .store(job, customer);
    }
  }

  private long time(JsonNode message) {
    String text = first(message.path("timestamp"), message.path("originalTimestamp"));
    if (text.isEmpty()) {
      return job.shop().clock().instant().getEpochSecond();
    }
    return dates
        .seconds(text)
        .orElseThrow(
            () -> new BadRow("The timestamp " + BadRow.quote(text) + " is not an ISO 8601 time."));
  }

  private @Nullable Long revenue(String text) {
    if (text.isEmpty()) {
      return null;
    }
    return numbers
        .micros(text)
        .orElseThrow(() -> new BadRow("The revenue " + BadRow.quote(text) + " is not a number."));
  }

  private boolean identify(JsonNode message) throws SQLException {
    Person person = person(message);
    String messageId = messageId(message);
    String userId = Texts.id(text(message.path("userId")));
    if (job.identities().erased().leaveOut(userId, person.email(), null, job.tally())) {
      return false;
    }
    Long customer = job.identities().resolveForeign(userId, person.email());
    if (customer == null) {
      job.tally().warn("The message has no userId or email address, so it was left out.");
      return false;
    }
    // An old message that came again would undo the newer ones.
    String remember =
        "INSERT INTO identify_messages VALUES (?) ON CONFLICT (message_id) DO NOTHING";
    if (messageId != null) {
      job.journal().save(Unit.IDENTIFY_MESSAGE, messageId);
      if (job.statements().update(remember, messageId) == 0) {
        return false;
      }
    }
    person.store(job, customer);
    return true;
  }

  private static Person person(JsonNode message) {
    Map<String, String> traits = new HashMap<>();
    for (var trait : message.path("traits").properties()) {
      String value = text(trait.getValue());
      if (!value.isEmpty() && traits.size() < Person.MOST_ATTRIBUTES) {
        traits.put(Person.attributeName(trait.getKey()), value);
      }
    }
    Map<Channel, Permission> consent = new EnumMap<>(Channel.class);
    for (Channel channel : Channel.values()) {
      Permission said =
          Permission.read(requireNonNullElse(traits.remove(channel.consentColumn()), ""));
      if (said != null) {
        consent.put(channel, said);
      }
    }
    String country = traits.getOrDefault("country", text(message.at("/traits/address/country")));
    Map<String, Attributes.Value> attributes = new HashMap<>();
    traits.forEach(
        (name, text) ->
            attributes.put(
                name,
                new Attributes.Value(text, Numbers.inAttribute(text, any -> DecimalMark.POINT))));
    attributes.keySet().removeAll(OWN_TRAITS);
    return new Person(
        Texts.email(traits.getOrDefault("email", "")),
        Texts.phone(traits.getOrDefault("phone", "")),
        Texts.id(traits.getOrDefault("push_token", text(message.at("/context/device/token")))),
        traits.get("first_name"),
        traits.get("last_name"),
        country.isEmpty() ? null : Countries.name(country),
        Dates.zoneNamed(traits.getOrDefault("timezone", text(message.at("/context/timezone")))),
        consent,
        null,
        attributes);
  }

  private static @Nullable String messageId(JsonNode message) {
    String id = Texts.key(text(message.path("messageId")));
    return id.isEmpty() ? null : id;
  }

  private static String first(JsonNode preferred, JsonNode other) {
    return text(preferred).isEmpty() ? text(other) : text(preferred);
  }

  private static String text(JsonNode value) {
    return value.isValueNode() && !value.isNull() ? Texts.clean(value.asText()) : "";
  }
}
