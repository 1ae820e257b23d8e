package dev.pleat.context;

import static java.util.Objects.requireNonNull;

import dev.pleat.model.Media;
import dev.pleat.thread.PromptText;
import java.util.ArrayList;
import java.util.List;

/**
 * What the prompt shows of the files of one message or result. An image or a PDF is shown whole or
 * not at all. A text is cut as a long message is.
 *
 * @param text a line that names each file, and the content of each text file
 * @param media the images and PDFs that are shown
 * @param partial whether anything is left out
 */
record Attachments(String text, List<Media> media, boolean partial) {
  private static final Attachments NONE = new Attachments("", List.of(), false);

  /** About what the line that names a file costs. */
  private static final int LABEL = 30;

  /**
   * Shows files within a limit, of which they leave up to a quarter to the text beside them.
   *
   * @param files with their handles and data
   */
  static Attachments of(List<Media> files, String beside, int limit) {
    if (files.isEmpty()) {
      return NONE;
    }
    int room = limit - Math.min(Tokens.estimate(beside) + Tokens.FRAMING, limit / 4);
    int left = room - LABEL * files.size();
    List<Media> media = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    boolean partial = false;
    for (Media file : files.stream().filter(each -> each.kind() != Media.Kind.TEXT).toList()) {
      if (file.tokens() <= left) {
        left -= file.tokens();
        media.add(file.withoutData());
        lines.add("[" + label(file) + "]");
      } else {
        partial = true;
        lines.add(
            "[%s. Not shown: it takes about %d tokens, and there is room for %d.]"
                .formatted(label(file), file.tokens(), Math.max(0, left)));
      }
    }
    List<Media> texts = files.stream().filter(each -> each.kind() == Media.Kind.TEXT).toList();
    int share =
        Shares.fairCap(texts.stream().map(each -> Tokens.estimate(each.text())).toList(), left);
    for (Media file : texts) {
      String whole = file.text();
      String view =
          TextViews.headAndTail(
              whole,
              requireNonNull(file.handle()),
              Math.max(Views.SMALLEST, Math.min(share, left)));
      partial |= !view.equals(whole);
      lines.add("[" + label(file) + "]\n" + view);
    }
    return new Attachments(String.join("\n", lines), media, partial);
  }

  int tokens() {
    return text.isEmpty() ? 0 : Tokens.count(text) + 1 + mediaTokens();
  }

  /** A view with the files after it. */
  PromptText after(PromptText view) {
    if (text.isEmpty()) {
      return view;
    }
    PromptText both = Tokens.message(view.text().isBlank() ? text : view.text() + "\n" + text);
    return new PromptText(both.text(), both.tokens() + mediaTokens(), List.of(), media);
  }

  private int mediaTokens() {
    return media.stream().mapToInt(Media::tokens).sum();
  }

  private static String label(Media file) {
    String kind =
        switch (file.kind()) {
          case IMAGE -> "Image ";
          case PDF -> "PDF ";
          case TEXT -> "File ";
        };
    return kind + file.handle() + (file.name().isEmpty() ? "" : ": " + file.name());
  }
}
