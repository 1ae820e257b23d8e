package dev.pleat.marketing.imports;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Countries;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A phone number, in the forms that another file may have given it.
 *
 * @param written the file's digits
 * @param number in international form if its country is known, and else as written
 * @param national as it is dialled in its own country
 */
record Phone(String written, String number, String national) {
  private static final String NO_REGION = "ZZ";

  /** Reads a number as {@link Texts#phone} gives it, of someone in a country if that is known. */
  static Phone of(String written, @Nullable String country) {
    PhoneNumberUtil numbers = PhoneNumberUtil.getInstance();
    try {
      PhoneNumber parsed =
          numbers.parse(
              written, Optional.ofNullable(country).flatMap(Countries::code).orElse(NO_REGION));
      return numbers.isValidNumber(parsed)
          ? new Phone(
              written,
              numbers.format(parsed, PhoneNumberFormat.E164),
              Channel.SMS.normalise(numbers.format(parsed, PhoneNumberFormat.NATIONAL)))
          : asWritten(written);
    } catch (NumberParseException noCountry) {
      return asWritten(written);
    }
  }

  private static Phone asWritten(String written) {
    return new Phone(written, written, written);
  }

  /** The values to look for. A spreadsheet takes the plus sign off a number. */
  Object[] forms() {
    String flipped = number.startsWith("+") ? number.substring(1) : "+" + number;
    return new Object[] {written, number, national, flipped};
  }
}
