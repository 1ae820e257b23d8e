package dev.pleat.api;

import dev.pleat.knowledge.Document;
import dev.pleat.knowledge.Documents;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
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

/** The caller's documents. */
@Path("/v1/documents")
public class DocumentRoutes {

  private final Documents documents;
  private final Caller caller;

  DocumentRoutes(Documents documents, Caller caller) {
    this.documents = documents;
    this.caller = caller;
  }

  /** The newest first; or with {@code q}, what {@code search_documents} would find. */
  @GET
  public Page<?> listDocuments(@RestQuery("q") @Nullable String query, @BeanParam Paging paging) {
    return query == null || query.isBlank()
        ? documents.list(caller.id(), paging.offset(), paging.limit())
        : documents.search(caller.id(), query, paging.offset(), paging.limit());
  }

  @GET
  @Path("{id}")
  public Document readDocument(@RestPath String id) {
    return documents.get(caller.id(), id, 1);
  }

  @POST
  @ResponseStatus(201)
  public Document addDocument(
      @RestQuery @Nullable String title, HttpHeaders headers, byte @Nullable [] body) {
    Submission submission = read(headers, body);
    return store(submission.field("id"), title, submission);
  }

  @POST
  @Consumes(MediaType.MULTIPART_FORM_DATA)
  @ResponseStatus(201)
  public Document addDocumentFromForm(
      @RestForm("title") @Nullable String title, @RestForm("file") @Nullable FileUpload file)
      throws IOException {
    if (file == null) {
      throw Refusal.invalid("The form needs a part named \"file\".");
    }
    MediaType type = file.contentType() == null ? null : MediaType.valueOf(file.contentType());
    String text = Submission.decode(Files.readAllBytes(file.uploadedFile()), type);
    return documents.put(caller.id(), null, title, text);
  }

  @PUT
  @Path("{id}")
  public Document putDocument(
      @RestPath String id,
      @RestQuery @Nullable String title,
      HttpHeaders headers,
      byte @Nullable [] body) {
    return store(id, title, read(headers, body));
  }

  @DELETE
  @Path("{id}")
  public void deleteDocument(@RestPath String id) {
    documents.delete(caller.id(), id);
  }

  private static Submission read(HttpHeaders headers, byte @Nullable [] body) {
    return Submission.of(headers, Submission.decode(body, headers.getMediaType()));
  }

  private Document store(@Nullable String id, @Nullable String title, Submission submission) {
    return documents.put(
        caller.id(),
        id,
        title == null ? submission.field("title", "name") : title,
        submission.required("text", "content", "body", "markdown"));
  }
}
