package dev.pleat.marketing.playbook;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the user asked for, in their words.
 *
 * @param answers their replies to questions about it
 */
record Request(String text, List<String> answers) {
  private static final int USUAL_HOLDOUT = 10;
  private static final List<String> NUMBERS =
      List.of("one two three four five six seven eight nine ten eleven twelve".split(" "));
  private static final String COUNT = "(\\d{1,4}|" + String.join("|", NUMBERS) + ")";
  private static final Pattern WAIT =
      Pattern.compile("(?i)\\b(?:wait(?:ing)?(?: for)?|after) " + COUNT + " (day|hour)s?");

  Intent intent() {
    return Intent.of(text);
  }

  boolean couldBeAnAnswer() {
    return intent() != Intent.BUILD && (says("\\d") || says("\\b(months?|you (choose|decide))\\b"));
  }

  boolean says(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).matcher(all()).find();
  }

  Optional<String> first(String regex) {
    return PromptView.firstMatch(regex, all());
  }

  String all() {
    return Stream.concat(Stream.of(text), answers.stream()).collect(joining(".\n"));
  }

  Optional<String> id(String prefix) {
    return PromptView.idIn(prefix, text);
  }

  String period() {
    return first("(?i)\\b((?:\\d{4}[- ])?Q[1-4](?: 20\\d\\d)?|last \\d+ (?:days|weeks|months))\\b")
        .orElse("all");
  }

  boolean wantsOnlyADraft() {
    return says("\\b(don.t|do not|without) (launch|send)|\\b(only|just|as) a draft|^draft\\b");
  }

  /** The channels of the first message, and then those of a follow-up, if there is one. */
  List<List<String>> messages() {
    List<String> others = new ArrayList<>();
    if (says("\\b(sms|text message)")) {
      others.add("sms");
    }
    if (says("\\bpush\\b")) {
      others.add("push");
    }
    if (says("\\bin.app\\b")) {
      others.add("in_app");
    }
    if (others.isEmpty() && says("\\bfollow.up\\b")) {
      others.addAll(List.of("sms", "push"));
    }
    if (others.isEmpty()) {
      return List.of(List.of("email"));
    }
    return says("(?<!instead of )\\be-?mail|\\bfollow.up\\b")
        ? List.of(List.of("email"), others)
        : List.of(others);
  }

  /** How long to wait before a follow-up, such as {@code 3d}. */
  Optional<String> waitFor() {
    return WAIT.matcher(text)
        .results()
        .findFirst()
        .map(
            found ->
                number(found.group(1)) + found.group(2).substring(0, 1).toLowerCase(Locale.ROOT));
  }

  Optional<Integer> holdout() {
    return first("(?i)(\\d{1,2}) ?(?:%|percent) (?:as a )?(?:hold|held|control)")
        .or(
            () ->
                first(
                    "(?i)(?:hold\\w* ?(?:out|back)|control group)\\D{0,12}(\\d{1,2}) ?(?:%|percent)"))
        .map(Integer::valueOf)
        .or(() -> Optional.of(USUAL_HOLDOUT).filter(any -> says("\\ba holdout\\b")));
  }

  Optional<String> discountCode() {
    return first("(?i:code) \"?([A-Z0-9]{3,20})\\b");
  }

  /** Words with their numbers in digits, and without those that are not about the audience. */
  static String aboutAudience(String words) {
    String rest =
        WAIT.matcher(words)
            .replaceAll(" ")
            .replaceAll(
                "(?i)\\b\\w{3}-\\d+|(\\d{4}[- ])?Q[1-4]( 20\\d\\d)?|\\d+ ?(%|percent)", " ");
    return Pattern.compile("(?i)\\b" + COUNT + "(?= (day|week|month))")
        .matcher(rest)
        .replaceAll(found -> String.valueOf(number(found.group(1))));
  }

  private static int number(String word) {
    int spelt = NUMBERS.indexOf(word.toLowerCase(Locale.ROOT));
    return spelt >= 0 ? spelt + 1 : Integer.parseInt(word);
  }
}
