package dev.pleat.api;

import dev.pleat.api.auth.Role;
import dev.pleat.api.auth.User;
import dev.pleat.knowledge.Document;
import dev.pleat.knowledge.Documents;
import dev.pleat.route.Paging;
import dev.pleat.text.Excerpt;
import dev.pleat.thread.Page;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.nio.file.Files;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** The caller's documents; or with {@code agent}, those that all users of that agent share. */
@Path("/v1/documents")
public class DocumentRoutes {

  private final Documents documents;
  private final Caller caller;
  private final Agents agents;

  DocumentRoutes(Documents documents, Caller caller, Agents agents) {
    this.agents = agents;
    this.documents = documents;
    this.caller = caller;
  }

  /** The newest first; or with {@code q}, what {@code search_documents} would find. */
  @GET
  public Page<?> listDocuments(
      @RestQuery("q") @Nullable String query,
      @RestQuery @Nullable String agent,
      @BeanParam Paging paging) {
    return query == null || query.isBlank()
        ? documents.list(owner(agent), paging.offset(), paging.limit())
        : documents.search(owner(agent), query, paging.offset(), paging.limit());
  }

  @GET
  @Path("{id}")
  public Document readDocument(@RestPath String id, @RestQuery @Nullable String agent) {
    return documents.get(owner(agent), id, 1);
  }

  @POST
  @ResponseStatus(201)
  public Document addDocument(
      @RestQuery @Nullable String title,
      @RestQuery @Nullable String agent,
      HttpHeaders headers,
      byte @Nullable [] body) {
    Submission submission = read(headers, body);
    return store(agent, submission.field("id"), title, submission);
  }

  @POST
  @Consumes(MediaType.MULTIPART_FORM_DATA)
  @ResponseStatus(201)
  public Document addDocumentFromForm(
      @RestQuery @Nullable String agent,
      @RestForm("title") @Nullable String title,
      @RestForm("file") @Nullable FileUpload file)
      throws IOException {
    if (file == null) {
      throw Refusal.invalid("The form needs a part named \"file\".");
    }
    MediaType type = file.contentType() == null ? null : MediaType.valueOf(file.contentType());
    String text = Submission.decode(Files.readAllBytes(file.uploadedFile()), type);
    return documents.put(owner(agent), null, title, text);
  }

  @PUT
  @Path("{id}")
  public Document putDocument(
      @RestPath String id,
      @RestQuery @Nullable String agent,
      @RestQuery @Nullable String title,
      HttpHeaders headers,
      byte @Nullable [] body) {
    return store(agent, id, title, read(headers, body));
  }

  @DELETE
  @Path("{id}")
  public void deleteDocument(@RestPath String id, @RestQuery @Nullable String agent) {
    documents.delete(owner(agent), id);
  }

  private static Submission read(HttpHeaders headers, byte @Nullable [] body) {
    return Submission.of(headers, Submission.decode(body, headers.getMediaType()));
  }

  /** The filter has already asked for the importer role, if the request is a change. */
  private String owner(@Nullable String agent) {
    User user = caller.user();
    if (agent == null) {
      return user.id();
    }
    return agents
        .find(agent)
        .filter(found -> user.holds(Role.IMPORTER) || user.mayInspect(found))
        .map(found -> Documents.sharedBy(found.id()))
        .orElseThrow(
            () ->
                Refusal.notFound(
                    "There is no agent "
                        + Excerpt.of(agent, 64)
                        + " whose documents you may see."));
  }

  private Document store(
      @Nullable String agent, @Nullable String id, @Nullable String title, Submission submission) {
    return documents.put(
        owner(agent),
        id,
        title == null ? submission.field("title", "name") : title,
        submission.required("text", "content", "body", "markdown"));
  }
}
