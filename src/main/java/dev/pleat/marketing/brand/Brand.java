package dev.pleat.marketing.brand;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.tool.Refusal;
import java.time.LocalTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The brand's settings. Whatever is not set is empty.
 *
 * @param guidelines how the brand writes, for the model
 * @param unsubscribeUrl the brand's own {@code https:} or {@code mailto:} address, for a server
 *     that recipients cannot reach. {@code {email}} in it stands for the recipient's address.
 * @param replyTo where replies to email go, if not to its sender
 * @param color of an email's buttons and links
 * @param backgroundColor of the space around an email
 * @param language of its messages, unless a template names another
 * @param links addresses that a message may link to, or to anything under
 * @param testAddresses where an agent may send tests
 */
public record Brand(
    String name,
    @JsonAlias("voice") String guidelines,
    String website,
    String postalAddress,
    String unsubscribeUrl,
    String replyTo,
    String logoUrl,
    String color,
    String backgroundColor,
    String language,
    List<String> links,
    List<String> discountCodes,
    List<String> testAddresses,
    QuietHours quietHours,
    @Nullable FrequencyCap frequencyCap) {

  private static final int LONGEST_TEXT = 2_000;
  private static final int LONGEST_LIST = 100;

  public Brand {
    name = text("name", name);
    guidelines = text("guidelines", guidelines);
    website = address("website", text("website", website), "https?://");
    postalAddress = text("postalAddress", postalAddress);
    unsubscribeUrl =
        address("unsubscribeUrl", text("unsubscribeUrl", unsubscribeUrl), "(https://|mailto:)");
    replyTo = text("replyTo", replyTo);
    if (!replyTo.isEmpty() && !replyTo.matches("[\\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+")) {
      throw Refusal.invalid("replyTo must be one email address, such as help@shop.example.");
    }
    logoUrl = address("logoUrl", text("logoUrl", logoUrl), "(https?://|data:image/)");
    color = colour("color", color);
    backgroundColor = colour("backgroundColor", backgroundColor);
    language = text("language", language);
    var unused = Language.of(language);
    links = list("links", links).stream().map(link -> address("links", link, "https?://")).toList();
    discountCodes = list("discountCodes", discountCodes);
    testAddresses = list("testAddresses", testAddresses);
    quietHours =
        requireNonNullElse(
            quietHours,
            new QuietHours(
                LocalTime.of(21, 0), LocalTime.of(8, 0), List.of(Channel.SMS, Channel.PUSH)));
  }

  /** The most messages that one person gets in a number of days, over all campaigns. */
  public record FrequencyCap(int messages, int days) {
    public FrequencyCap {
      if (messages < 1 || days < 1 || days > 365) {
        throw Refusal.invalid("frequencyCap needs messages (1 or more) and days (1 to 365).");
      }
    }
  }

  private static String text(String key, @Nullable String value) {
    String text = requireNonNullElse(value, "").strip();
    if (text.length() > LONGEST_TEXT) {
      throw Refusal.invalid(key + " is over the limit of " + LONGEST_TEXT + " characters.");
    }
    return text;
  }

  private static String colour(String key, @Nullable String value) {
    String colour = text(key, value);
    if (!colour.matches("(#\\p{XDigit}{6})?")) {
      throw Refusal.invalid(key + " must be written like #1f5f4a.");
    }
    return colour;
  }

  private static List<String> list(String key, @Nullable List<String> values) {
    List<String> given = requireNonNullElse(values, List.of());
    if (given.size() > LONGEST_LIST) {
      throw Refusal.invalid(key + " is over the limit of " + LONGEST_LIST + " items.");
    }
    return given.stream().map(value -> text(key, value)).filter(value -> !value.isEmpty()).toList();
  }

  private static String address(String key, String value, String scheme) {
    if (!value.isEmpty() && !value.matches(scheme + "[^\\s<>\"\\p{Cntrl}]+")) {
      throw Refusal.invalid(
          "%s must be a whole address with no spaces, such as https://shop.example/page."
              .formatted(key));
    }
    return value;
  }
}
