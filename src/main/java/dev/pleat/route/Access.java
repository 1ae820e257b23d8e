package dev.pleat.route;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who may write to a route. Any signed-in user may read it. */
public enum Access {
  /** Anyone may read and write, from any site and with no sign-in. The route checks for itself. */
  PUBLIC,
  USER,
  IMPORTER,
  APPROVER;

  /** Looks a path up in a table of path prefixes, none of which lies under another. */
  public static Optional<Access> to(String path, Map<Access, List<String>> table) {
    return table.entrySet().stream()
        .filter(
            row -> row.getValue().stream().anyMatch(each -> (path + "/").startsWith(each + "/")))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
