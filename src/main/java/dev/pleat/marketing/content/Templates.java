package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps templates. One that is stored has passed every check that needs no audience. */
@Singleton
public final class Templates {
  private final Shop shop;
  private final Brands brands;
  private final JsonTable<Template> table;

  public Templates(Shop shop, Brands brands) {
    this.shop = shop;
    this.brands = brands;
    this.table = new JsonTable<>(shop.database(), "template", "tpl", Template.class);
  }

  public Template create(String name, Channel channel, @Nullable String subject, String body) {
    Template draft = checked(new Template("", JsonTable.name(name), channel, subject, body, 1));
    return table.add(id -> new Template(id, draft.name(), channel, draft.subject(), body, 1));
  }

  /** Changes the parts that are given. */
  public Template update(
      String reference, @Nullable String name, @Nullable String subject, @Nullable String body) {
    Template old = table.get(reference);
    var edited =
        new Template(
            old.id(),
            JsonTable.name(requireNonNullElse(name, old.name())),
            old.channel(),
            subject == null ? old.subject() : subject,
            requireNonNullElse(body, old.body()),
            old.version() + 1);
    return table.replace(old.id(), old, checked(edited));
  }

  public Optional<Template> find(String reference) {
    return table.find(reference);
  }

  public Template get(String reference) {
    return table.get(reference);
  }

  public Page<Template> list(Paging paging) {
    return table.list(paging);
  }

  /** A composer with the brand and the currency as they are now. */
  public Composer composer(Template template) {
    return new Composer(template, brands.current(), shop.status().currency());
  }

  /** An example of everything that a template may name. */
  Map<String, Object> variables() {
    List<String> attributes =
        shop.read(
            sql ->
                sql.list("SELECT DISTINCT name FROM customer_attributes", row -> row.getString(1)));
    return Variables.example(attributes, brands.current());
  }

  private Template checked(Template template) {
    boolean titled = template.subject() != null && !template.subject().isBlank();
    if (template.channel() == Channel.SMS && titled) {
      throw Refusal.invalid("An SMS has no subject. Put everything in the body.");
    }
    if (template.channel() != Channel.SMS && !titled) {
      throw Refusal.invalid("Give a subject: it is the title of a push or in-app message too.");
    }
    if (template.body().isBlank()) {
      throw Refusal.invalid("Give a body.");
    }
    composer(template).check(variables());
    return template;
  }
}
