package dev.pleat.marketing.imports;

import dev.pleat.marketing.shop.Channel;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the consent in a file of customers. What a cell and its header say comes before what the
 * column was mapped to, so no mapping or option opts in someone whose row says that they left.
 */
final class ConsentColumns {
  private static final Map<Column, Channel> ANSWERS =
      Map.of(
          Column.EMAIL_CONSENT, Channel.EMAIL,
          Column.SMS_CONSENT, Channel.SMS,
          Column.PUSH_CONSENT, Channel.PUSH,
          Column.IN_APP_CONSENT, Channel.IN_APP);
  private static final Pattern LEAVING =
      Pattern.compile(
          "\\b(un ?sub|opt(ed)? ?out|do ?not |dnc\\b|suppress|b(la|lo)ck ?list|no (e ?mail|marketing))");
  private static final Pattern AGREEING =
      Pattern.compile(
          "\\b(subscri|opt(ed)? ?in\\b|consent|accepts|newsletter|marketing|gdpr|mailing)");
  private static final Pattern ABOUT_CONSENT_ONLY =
      Pattern.compile(
          "\\b(ip|source|reason|title|id|method|level|timestamp|updated|changed|url|link|token)\\b");
  private static final Pattern STATUS =
      Pattern.compile("((e ?mail|sms|member|contact|subscriber|marketing|newsletter) )*status");
  private static final Pattern MAILCHIMP_HEADER =
      Pattern.compile("(?i)(optin|confirm|unsub|clean)[_ ]time|member[_ ]rating|leid|euid");
  private static final Pattern MAILCHIMP_NAME =
      Pattern.compile("(?i)_(members|audience|segment)_export");
  private static final Pattern STATUS_IN_NAME =
      Pattern.compile(
          "(?is)(?:.*[/\\\\])?((?:un|non-?)?subscribed|cleaned|pending|transactional)[_ .-][^/\\\\]*");

  private final ImportOptions options;
  private final Tally tally;
  private final List<Source> sources = new ArrayList<>();
  private final @Nullable Permission byFileName;

  /** How a column's cells are read, unless they hold a status such as "unsubscribed". */
  private enum Reading {
    /** Yes or no, to "do they agree?" */
    ANSWER,
    /** The time at which they agreed. */
    JOINED,
    /** A yes, a time or a reason for leaving. */
    LEFT,
    /** The same, from a provider that will not deliver whatever the person wants. */
    BLOCKED,
    /** An attribute whose header speaks of leaving. */
    ATTRIBUTE_LEFT,
    /** An attribute headed "Status" or the like. */
    ATTRIBUTE_STATUS,
    ATTRIBUTE
  }

  /** A column. One whose header names no channel is about email, and holds back any other. */
  private record Source(int place, Reading reading, @Nullable Channel channel) {}

  ConsentColumns(Header header, String fileName, ImportOptions options, Tally tally) {
    this.options = options;
    this.tally = tally;
    ANSWERS.keySet().forEach(column -> add(header, column, Reading.ANSWER));
    add(header, Column.OPTED_IN, Reading.JOINED);
    add(header, Column.CONFIRMED, Reading.JOINED);
    add(header, Column.UNSUBSCRIBES, Reading.LEFT);
    add(header, Column.CLEANED, Reading.BLOCKED);
    add(header, Column.SUPPRESSED, Reading.BLOCKED);
    boolean hasTimes = header.has(Column.OPTED_IN) || header.has(Column.CONFIRMED);
    this.byFileName = statusInName(fileName, header);
    if (byFileName != null && byFileName != Permission.GIVEN) {
      tally.note(
          byFileName == Permission.WITHDRAWN
              ? "The file's name says that these contacts have left the list, so they are opted out."
              : "The file's name says that these contacts are not subscribed, so it gives no consent.");
    }
    if (hasTimes
        && fileName.isEmpty()
        && !header.has(Column.UNSUBSCRIBES)
        && !header.has(Column.CLEANED)) {
      tally.note(
          "Opt-in times were read as consent. Mailchimp's nonsubscribed contacts have them too, so add name=FILE, as its file names give the status.");
    }
    IntStream.of(header.unmatched()).forEach(place -> addAttribute(header, place));
    List<String> unread = unreadIn(header);
    if (!unread.isEmpty()) {
      String problem = "Kept as attributes, which give no consent, though they look like it: %s.";
      tally.note(Advice.MAP.after(problem.formatted(Texts.listed(unread)), options));
    }
  }

  /** The status that a file's name gives. People call their own files "cleaned" too. */
  private static @Nullable Permission statusInName(String fileName, Header header) {
    Matcher name = STATUS_IN_NAME.matcher(fileName);
    if (!name.matches()) {
      return null;
    }
    String word = Texts.letters(name.group(1));
    boolean hasOwnColumns = header.names().stream().anyMatch(MAILCHIMP_HEADER.asMatchPredicate());
    boolean believed =
        hasOwnColumns
            || word.matches("(un|non)subscribed")
            || (!word.equals("subscribed") && MAILCHIMP_NAME.matcher(fileName).find());
    return believed ? Permission.ofStatus(word) : null;
  }

  /** The headers that are not mapped and seem to be about consent. */
  static List<String> unreadIn(Header header) {
    return IntStream.of(header.unmatched())
        .mapToObj(header.names()::get)
        .filter(name -> says(AGREEING, name) || says(LEAVING, name))
        .filter(name -> !says(ABOUT_CONSENT_ONLY, name))
        .toList();
  }

  private static boolean says(Pattern words, String header) {
    return words.matcher(Texts.words(header)).find();
  }

  private void add(Header header, Column column, Reading mapped) {
    for (int place : header.placesOf(column)) {
      String name = header.names().get(place);
      Reading reading = mapped;
      if (says(LEAVING, name)) {
        reading = mapped == Reading.BLOCKED ? mapped : Reading.LEFT;
      } else if (says(AGREEING, name) && (mapped == Reading.LEFT || mapped == Reading.BLOCKED)) {
        reading = Reading.ANSWER;
      }
      Channel channel = channelIn(name);
      if (ANSWERS.containsKey(column)
          && (channel == null || options.mapping().containsKey(column.key()))) {
        channel = ANSWERS.get(column);
      }
      sources.add(new Source(place, reading, channel));
    }
  }

  private void addAttribute(Header header, int place) {
    String name = header.names().get(place);
    Reading reading = Reading.ATTRIBUTE;
    if (says(LEAVING, name) && !says(ABOUT_CONSENT_ONLY, name)) {
      reading = Reading.ATTRIBUTE_LEFT;
    } else if (STATUS.matcher(Texts.words(name)).matches()
        && !options.mapping().containsKey(Column.EMAIL_CONSENT.key())) {
      reading = Reading.ATTRIBUTE_STATUS;
    }
    sources.add(new Source(place, reading, channelIn(name)));
  }

  private static @Nullable Channel channelIn(String header) {
    String words = " " + Texts.words(header) + " ";
    if (words.matches(".* (e ?mails?|newsletter) .*")) {
      return Channel.EMAIL;
    }
    if (words.matches(".* (sms|texts?|phone|mobile|calls?|whats ?app) .*")) {
      return Channel.SMS;
    }
    return words.contains(" push ") ? Channel.PUSH : null;
  }

  /** What a row says, for each channel that it or the options speak of. */
  Map<Channel, Permission> read(Cells row) {
    Map<Channel, Permission> consent = new EnumMap<>(Channel.class);
    Set<Channel> assumed = EnumSet.noneOf(Channel.class);
    assumed.addAll(options.consented());
    Set<Channel> subscribed = EnumSet.noneOf(Channel.class);
    Set<Channel> blocked = EnumSet.noneOf(Channel.class);
    for (Source source : sources) {
      String text = row.at(source.place());
      Permission said = read(source, text, row.header());
      if (said == null) {
        continue;
      }
      Channel channel = source.channel() == null ? Channel.EMAIL : source.channel();
      consent.merge(channel, said, Permission::stricter);
      if (said == Permission.GIVEN && Permission.ofStatus(text) != null) {
        subscribed.add(channel);
      } else if (said == Permission.WITHDRAWN && source.reading() == Reading.BLOCKED) {
        blocked.add(channel);
      } else if (said != Permission.GIVEN && source.channel() == null) {
        assumed.clear();
      }
    }
    if (byFileName != null) {
      consent.merge(Channel.EMAIL, byFileName, Permission::stricter);
    }
    if (byFileName == Permission.GIVEN) {
      subscribed.add(Channel.EMAIL);
    }
    for (Channel channel : subscribed) {
      if (consent.get(channel) != Permission.GIVEN && !blocked.contains(channel)) {
        tally.warn(
            "The row says both subscribed and not, so it gives neither consent nor an opt-out.");
        consent.put(channel, Permission.ABSENT);
      }
    }

    assumed.forEach(channel -> consent.putIfAbsent(channel, Permission.GIVEN));
    return consent;
  }

  private @Nullable Permission read(Source source, String text, Header header) {
    Permission status = Permission.ofStatus(text);
    boolean happened = !Texts.isNothing(text) && !Texts.isNo(text);
    return switch (source.reading()) {
      case ANSWER -> Permission.read(text);
      case JOINED -> status == null && happened ? joined(text) : status;
      case LEFT, BLOCKED -> status == null && happened ? left(text, source, header) : status;
      case ATTRIBUTE_LEFT -> status == null && happened ? marked(text) : status;
      case ATTRIBUTE_STATUS -> status;
      case ATTRIBUTE ->
          status == Permission.WITHDRAWN || saysNoConsent(source, text, header)
              ? Permission.ABSENT
              : null;
    };
  }

  /** An attribute such as "Newsletter: no" gives no consent, but it does hold back the option's. */
  private boolean saysNoConsent(Source source, String text, Header header) {
    return options.consented().contains(source.channel() == null ? Channel.EMAIL : source.channel())
        && (Texts.isNo(text) || Permission.ofStatus(text) == Permission.ABSENT)
        && says(AGREEING, header.names().get(source.place()));
  }

  /** An unknown mark, such as "x" under "Do Not Contact", is too little for an opt-out. */
  private static Permission marked(String text) {
    return isYesOrTime(text) ? Permission.WITHDRAWN : Permission.ABSENT;
  }

  private static @Nullable Permission joined(String text) {
    return isYesOrTime(text) ? Permission.GIVEN : Permission.read(text);
  }

  /** Under a header such as "Status", an unknown word may as well mean that they stayed. */
  private static Permission left(String text, Source source, Header header) {
    String name = header.names().get(source.place());
    if (isYesOrTime(text) || source.reading() == Reading.BLOCKED || says(LEAVING, name)) {
      return Permission.WITHDRAWN;
    }
    throw new BadRow(
        "%s %s does not say whether they unsubscribed. Use yes, no, a date, subscribed or unsubscribed."
            .formatted(name, BadRow.quote(text)));
  }

  private static boolean isYesOrTime(String text) {
    return Texts.isYes(text) || text.chars().anyMatch(Character::isDigit);
  }
}
