package dev.pleat.marketing.imports;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an import did, or in a dry run what it would do.
 *
 * @param imported rows or messages taken in
 * @param skipped rows left out: repeats, totals, and bad rows where they may be skipped
 * @param problems the first of the things to know, in the order of the file
 * @param badRows how many of the skipped rows could not be read
 * @param changes absent for a feed's messages, and for an import that failed
 * @param number its place in the history, if it has one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ImportReport(
    long imported,
    long skipped,
    List<Problem> problems,
    long badRows,
    @Nullable Changes changes,
    @Nullable Long number) {

  /**
   * Something wrong with a line, or with the whole file if there is no line.
   *
   * @param file which file of an archive or sheet of a workbook, if there are several
   * @param badRow the line could not be read at all
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Problem(
      @Nullable String file,
      @Nullable Long line,
      String message,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean badRow) {}

  ImportReport with(Changes made, @Nullable Long inHistory) {
    return new ImportReport(imported, skipped, problems, badRows, made, inHistory);
  }

  ImportReport reworded(UnaryOperator<String> change) {
    List<Problem> changed =
        problems.stream()
            .map(
                each ->
                    new Problem(
                        each.file(), each.line(), change.apply(each.message()), each.badRow()))
            .toList();
    return new ImportReport(imported, skipped, changed, badRows, changes, number);
  }
}
