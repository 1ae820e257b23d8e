package dev.pleat.marketing.content;

import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Templates, and how they look to a customer. */
@Path("/v1/templates")
public class TemplateRoutes {

  private final Templates templates;
  private final Proofs proofs;

  TemplateRoutes(Templates templates, Proofs proofs) {
    this.templates = templates;
    this.proofs = proofs;
  }

  /** The parts to replace, and the version that was edited. */
  public record Edit(
      @Nullable String name,
      @Nullable String subject,
      @Nullable String body,
      @Nullable String language,
      @Nullable Integer version) {}

  @GET
  public Page<Template> list(@BeanParam Paging paging) {
    return templates.list(paging);
  }

  @GET
  @Path("{id}")
  public Template read(@RestPath String id) {
    return templates.get(id);
  }

  @PATCH
  @Path("{id}")
  public Template edit(@RestPath String id, @Nullable Edit edit) {
    if (edit == null) {
      throw Refusal.invalid("Give a JSON object with any of name, subject, body and language.");
    }
    return templates.update(
        id, edit.version(), edit.name(), edit.subject(), edit.body(), edit.language());
  }

  @GET
  @Path("{id}/preview")
  public Proofs.Preview preview(
      @RestPath String id,
      @RestQuery @Nullable String customer,
      @RestQuery @Nullable String segment) {
    Template template = templates.get(id);
    return proofs.preview(template, proofs.choose(template, customer, segment), Proofs.ANY_EVENT);
  }
}
