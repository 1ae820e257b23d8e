package dev.pleat.marketing.playbook;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.marketing.shop.Countries;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules of an audience, as far as the user's words give them. Later words win. */
final class Criteria {
  private static final String AMOUNT = "(\\d[\\d,]{0,14}(?:\\.\\d{1,6})?)(k\\b)?";
  private static final Pattern LAPSE =
      Pattern.compile(
          "(?i)(at least |>= ?)?\\b(\\d{1,4})(\\+| or more)?[ -](day|week|month)s?( or more)?");
  private static final Pattern SPEND =
      Pattern.compile("(?i)(?:\\bspen[dt]|\\bworth|(?=[£$€])|\\bnet\\b)[^.\\d]{0,40}?" + AMOUNT);
  private static final Pattern BARE = Pattern.compile("(?i)" + AMOUNT);
  private static final String LEAVE_OUT =
      "leav(?:e|ing) out|exclud(?:e|ing)|except|not in|outside|(?:never|don.t|do not) (?:email|contact|message|send to)";
  private static final String PEOPLE =
      "(?: (?:any|all|our|the|anyone|everyone|customers|people|those|for|in|from|of))* ";

  private Optional<ObjectNode> spend = Optional.empty();
  private Optional<ObjectNode> lapse = Optional.empty();
  private final String words;

  /**
   * @param constraints the pinned ones, which can rule countries out
   */
  Criteria(Request request, String constraints) {
    this.words = request.all() + "\n" + constraints;
    read(request.text(), false);
    request.answers().forEach(answer -> read(answer, true));
  }

  private void read(String text, boolean isAnswer) {
    String rest = Request.aboutAudience(text);
    last(LAPSE, rest).ifPresent(found -> lapse = Optional.of(lapseRule(found)));
    String noDays = LAPSE.matcher(rest).replaceAll(".");
    Optional<MatchResult> amount = last(SPEND, noDays);
    // A bare number in an answer is whichever threshold was asked for.
    if (amount.isEmpty() && isAnswer) {
      for (MatchResult bare : BARE.matcher(noDays).results().toList()) {
        if (spend.isEmpty()) {
          spend = Optional.of(spendRule(noDays, bare));
        } else if (lapse.isEmpty()) {
          lapse = Optional.of(rule("days_since_last_purchase", ">", number(bare)));
        }
      }
    }
    amount.ifPresent(found -> spend = Optional.of(spendRule(noDays, found)));
  }

  Optional<ObjectNode> spend() {
    return spend;
  }

  Optional<ObjectNode> lapse() {
    return lapse;
  }

  /** Rules about countries, among the world's and those that the shop's data spells its own way. */
  List<ObjectNode> places(List<String> spellings) {
    List<ObjectNode> rules = new ArrayList<>();
    List<String> out = countriesAfter(LEAVE_OUT, spellings);
    List<String> only = countriesAfter("only", spellings);
    if (!out.isEmpty()) {
      rules.add(rule("country", "not_in", out));
    }
    if (!only.isEmpty()) {
      rules.add(rule("country", "in", only));
    }
    return rules;
  }

  private List<String> countriesAfter(String lead, List<String> spellings) {
    Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Stream.concat(Stream.of(Locale.getISOCountries()).map(Countries::name), spellings.stream())
        .forEach(name -> names.put(name, name));
    names.putIfAbsent("UK", Countries.name("UK"));
    String country =
        names.keySet().stream()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(Pattern::quote)
            .collect(joining("|", "(?:", ")\\b"));
    String list = "((?:" + country + "(?:,? and |,? or |, )?(?:the )?)+)";
    return Pattern.compile("(?i)\\b(?:" + lead + ")" + PEOPLE + list)
        .matcher(words)
        .results()
        .flatMap(found -> Pattern.compile("(?i)" + country).matcher(found.group(1)).results())
        .map(found -> requireNonNull(names.get(found.group())))
        .distinct()
        .toList();
  }

  static ObjectNode rule(String field, String op, Object value) {
    return Json.object().put("field", field).put("op", op).set("value", Json.tree(value));
  }

  private static ObjectNode lapseRule(MatchResult found) {
    int unit =
        switch (found.group(4).toLowerCase(Locale.ROOT)) {
          case "week" -> 7;
          case "month" -> 30;
          default -> 1;
        };
    boolean inclusive = Stream.of(1, 3, 5).anyMatch(group -> found.group(group) != null);
    return rule(
        "days_since_last_purchase",
        inclusive ? ">=" : ">",
        Integer.parseInt(found.group(2)) * unit);
  }

  private static ObjectNode spendRule(String text, MatchResult found) {
    boolean exclusive =
        text.substring(0, found.start(1)).matches("(?is).*(over|more than|above|>) ?[£$€]?");
    return rule("net_spend", exclusive ? ">" : ">=", number(found));
  }

  private static BigDecimal number(MatchResult found) {
    var amount = new BigDecimal(found.group(1).replace(",", ""));
    return found.group(2) == null ? amount : amount.movePointRight(3);
  }

  private static Optional<MatchResult> last(Pattern pattern, String text) {
    return pattern.matcher(text).results().reduce((earlier, later) -> later);
  }
}
