package dev.pleat.marketing.content;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.audience.Profile;
import dev.pleat.marketing.audience.Profiles;
import dev.pleat.marketing.brand.Brands;
import dev.pleat.marketing.product.Products;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.marketing.shop.ShopStatus;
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
  private static final int PROFILES_AT_ONCE = 100;

  private final Shop shop;
  private final Profiles profiles;
  private final Brands brands;
  private final JsonTable<Template> table;

  public Templates(Shop shop, Brands brands, Profiles profiles) {
    this.profiles = profiles;
    this.shop = shop;
    this.brands = brands;
    this.table = new JsonTable<>(shop.database(), "template", "tpl", Template.class);
  }

  public Template create(
      String name,
      Channel channel,
      @Nullable String subject,
      String body,
      @Nullable String language) {
    var draft = new Template("", JsonTable.name(name), channel, subject, body, 1, language);
    check(draft);
    return table.add(id -> new Template(id, draft.name(), channel, subject, body, 1, language));
  }

  /**
   * Changes the parts that are given, unless somebody else has saved the template first.
   *
   * @param version the one that the edit was made on, or null to change whichever is there
   */
  public Template update(
      String reference,
      @Nullable Integer version,
      @Nullable String name,
      @Nullable String subject,
      @Nullable String body,
      @Nullable String language) {
    Template old = table.get(reference);
    if (version != null && version != old.version()) {
      throw Refusal.conflict(
          "Nothing was saved: somebody else has changed this template. You edited version %d, and it is now at version %d. Copy your text, load the template again, and redo your change."
              .formatted(version, old.version()));
    }
    var edited =
        new Template(
            old.id(),
            JsonTable.name(requireNonNullElse(name, old.name())),
            old.channel(),
            subject == null ? old.subject() : subject,
            requireNonNullElse(body, old.body()),
            old.version() + 1,
            language == null ? old.language() : language);
    check(edited);
    return table.replace(old.id(), old, edited);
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
    return new Composer(
        template, brands.current(), shop.status().currency(), new Products(shop)::find);
  }

  /** An example of everything that a template may name. */
  Map<String, Object> variables() {
    List<String> attributes =
        shop.read(
            sql ->
                sql.list("SELECT DISTINCT name FROM customer_attributes", row -> row.getString(1)));
    return Variables.example(attributes, brands.current());
  }

  /** Refuses a template that could not be saved. */
  public void check(Template template) {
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
    Composer composer = composer(template);
    composer.check(variables());
    checkRendersForSomebody(composer);
  }

  /** Stops at the first customer for whom it renders. */
  private void checkRendersForSomebody(Composer composer) {
    List<Long> ids =
        shop.read(sql -> sql.list("SELECT id FROM customers ORDER BY id", row -> row.getLong(1)));
    ShopStatus status = shop.status();
    String cause = null;
    for (int from = 0; from < ids.size(); from += PROFILES_AT_ONCE) {
      for (Profile customer :
          profiles.of(ids.subList(from, Math.min(from + PROFILES_AT_ONCE, ids.size())))) {
        try {
          composer.compose(
              composer.completed(
                  shop.read(sql -> composer.address(sql, status, customer, Trigger.NONE))),
              MessageLinks.PREVIEW);
          return;
        } catch (Refusal unrenderable) {
          cause = unrenderable.getMessage();
        }
      }
    }
    if (cause != null) {
      throw Refusal.invalid("Nothing was saved, because no customer could be sent this. " + cause);
    }
  }
}
