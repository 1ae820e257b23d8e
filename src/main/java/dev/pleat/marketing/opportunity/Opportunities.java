package dev.pleat.marketing.opportunity;

import dev.pleat.json.Json;
import dev.pleat.marketing.audience.Segments;
import dev.pleat.marketing.opportunity.Opportunity.Status;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.sql.Sql;
import dev.pleat.thread.Pointer;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stores opportunities. A finding with the same subject keeps its opportunity from scan to scan, so
 * a dismissal lasts.
 */
@Singleton
public record Opportunities(Shop shop) {
  private static final Pattern ID = Pattern.compile("opp-(\\d{1,9})");
  private static final int LONGEST_NAME = 120;

  /** Those that the latest scan found, largest impact first: the dismissed, or all the others. */
  public List<Opportunity> ranked(boolean dismissed) {
    String query =
        "SELECT * FROM opportunities WHERE found = 1 AND status %s 'DISMISSED' ORDER BY impact DESC, id"
            .formatted(dismissed ? "=" : "<>");
    return shop.read(sql -> sql.list(query, Opportunities::read));
  }

  public Optional<Opportunity> find(String reference) {
    return shop.read(sql -> find(sql, reference));
  }

  public Opportunity get(String reference) {
    return shop.read(sql -> get(sql, reference));
  }

  /** Sets the status, and makes sure that the segment still holds the finding's exact criteria. */
  public Opportunity mark(String reference, Status status) {
    return shop.database()
        .write(
            Segments.WRITE_KEY,
            sql -> {
              Opportunity old = get(sql, reference);
              if (status == Status.HANDED_OVER && old.status() == Status.DISMISSED) {
                throw Refusal.conflict(old.id() + " was dismissed. Restore it first.");
              }
              sql.update(
                  "UPDATE opportunities SET status = ?, segment_id = ? WHERE subject = ?",
                  status.name(),
                  segmentFor(sql, old.finding(), old.segment()),
                  old.finding().subject());
              return get(sql, reference);
            });
  }

  /** Makes these the current findings. */
  void replace(Sql sql, List<Finding> findings) throws SQLException {
    sql.update("UPDATE opportunities SET found = 0");
    for (Finding finding : findings) {
      Optional<Opportunity> old =
          sql.first(
              "SELECT * FROM opportunities WHERE subject = ?",
              Opportunities::read,
              finding.subject());
      if (old.isEmpty()) {
        sql.update(
            "INSERT INTO opportunities VALUES (?, ?, 'OPEN', 0, 0, '', '', ?)",
            Shop.next(sql, "opportunities"),
            finding.subject(),
            shop.clock().instant().getEpochSecond());
      }
      sql.update(
          "UPDATE opportunities SET found = 1, impact = ?, segment_id = ?, finding = ? WHERE subject = ?",
          finding.impact().low() + finding.impact().high(),
          segmentFor(sql, finding, old.map(Opportunity::segment).orElse("")),
          Json.write(finding),
          finding.subject());
    }
  }

  /** New criteria get a new segment, as a campaign may have been approved on the old one. */
  private static String segmentFor(Sql sql, Finding finding, String current) throws SQLException {
    String criteria = Json.write(finding.condition());
    if (Segments.find(sql, current)
        .filter(old -> Json.write(old.condition()).equals(criteria))
        .isPresent()) {
      return current;
    }
    String name = finding.title().substring(0, Math.min(finding.title().length(), LONGEST_NAME));
    return Segments.create(sql, name, finding.condition(), UUID.randomUUID().toString()).id();
  }

  private static Optional<Opportunity> find(Sql sql, String reference) throws SQLException {
    Matcher id = ID.matcher(Pointer.idOf(reference));
    return id.matches()
        ? sql.first(
            "SELECT * FROM opportunities WHERE id = ?",
            Opportunities::read,
            Long.valueOf(id.group(1)))
        : Optional.empty();
  }

  private static Opportunity get(Sql sql, String reference) throws SQLException {
    return find(sql, reference)
        .orElseThrow(
            () ->
                Refusal.notFound(
                    "There is no opportunity '%s'. Use an id such as opp-1, from list_opportunities."
                        .formatted(reference)));
  }

  private static Opportunity read(ResultSet row) throws SQLException {
    return new Opportunity(
        "opp-" + row.getLong("id"),
        Status.valueOf(row.getString("status")),
        row.getInt("found") == 1,
        row.getString("segment_id"),
        Json.read(row.getString("finding"), Finding.class));
  }
}
