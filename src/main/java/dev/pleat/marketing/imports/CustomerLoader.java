package dev.pleat.marketing.imports;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores profiles and consent. Columns that mean nothing to Pleat become attributes. */
final class CustomerLoader implements Loader {
  private final Job job;
  private final Attributes attributes;
  private final ConsentColumns consent;
  private boolean stored;
  private boolean spokeOfConsent;

  CustomerLoader(Job job, Sheet sheet, String fileName) {
    this.job = job;
    this.attributes = new Attributes(sheet, job);
    this.consent = new ConsentColumns(sheet.header(), fileName, job.options(), job.tally());
  }

  @Override
  public boolean load(Cells row) throws SQLException {
    String id = row.customerId();
    Phone phone = row.phone();
    String email = row.email();
    if (job.identities().erased().leaveOut(id, email, phone, job.tally())) {
      return false;
    }
    Person person =
        new Person(
            email,
            addressOf(phone),
            row.id(Column.PUSH_TOKEN),
            row.optional(Column.FIRST_NAME),
            row.optional(Column.LAST_NAME),
            row.country(),
            row.checked(Column.TIME_ZONE, Dates::zoneNamed, "a time zone such as Europe/Paris"),
            consent.read(row),
            row.header().has(Column.TAGS) ? tags(row.text(Column.TAGS)) : null,
            attributes.read(row));
    Long customer = job.identities().resolve(id, person.email(), phone);
    if (customer == null && row.id(Column.CUSTOMER_ID) != null) {
      job.tally().warn("This guest has no email address or phone number, and was left out.");
      return false;
    }
    if (customer == null) {
      throw new BadRow("The row has no customer id, email address or phone number to know it by.");
    }
    person.store(job, customer);
    stored = true;
    spokeOfConsent |= !person.consent().isEmpty();
    return true;
  }

  @Override
  public void finish() {
    if (stored && !spokeOfConsent) {
      job.tally()
          .note(
              Advice.CONSENT.after(
                  "No column gives consent, so this file makes nobody reachable.", job.options()));
    }
  }

  /** A number that is suppressed in the form that the file has must keep that form. */
  private @Nullable String addressOf(@Nullable Phone phone) throws SQLException {
    if (phone == null) {
      return null;
    }
    String query = "SELECT 1 FROM suppressions WHERE channel = 'sms' AND address = ?";
    boolean keep =
        phone.written().equals(phone.number())
            || job.statements().first(query, row -> true, phone.written()).isPresent();
    return keep ? phone.written() : phone.number();
  }

  private static Set<String> tags(String text) {
    return Stream.of(text.split(","))
        .map(tag -> Texts.key(tag.replace("\"", "").strip()))
        .filter(tag -> !tag.isEmpty())
        .collect(toSet());
  }
}
