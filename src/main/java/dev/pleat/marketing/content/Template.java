package dev.pleat.marketing.content;

import dev.pleat.marketing.shop.Channel;
import dev.pleat.thread.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * A message in Liquid.
 *
 * @param subject an email's subject, or the title of a push or in-app message; an SMS has none
 * @param body HTML for an email, and plain text for the rest
 * @param version rises with each edit
 * @param language that of its footer, dates and amounts, if not the brand's
 */
public record Template(
    String id,
    String name,
    Channel channel,
    @Nullable String subject,
    String body,
    int version,
    @Nullable String language) {
  public Template {
    language = language == null || language.isBlank() ? null : language.strip();
  }

  public Template withText(@Nullable String otherSubject, String otherBody) {
    return new Template(id, name, channel, otherSubject, otherBody, version, language);
  }

  public Pointer pointer() {
    return new Pointer(id, name);
  }
}
