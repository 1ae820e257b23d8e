package dev.pleat.api;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.knowledge.Fact;
import dev.pleat.knowledge.Facts;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/** The caller's durable facts. */
@Path("/v1/facts")
public class FactRoutes {

  private final Facts facts;
  private final Caller caller;

  FactRoutes(Facts facts, Caller caller) {
    this.facts = facts;
    this.caller = caller;
  }

  @GET
  public Page<Fact> listFacts(@BeanParam Paging paging) {
    return paging.of(facts.of(caller.id()));
  }

  @GET
  @Path("{key}")
  public Fact readFact(@RestPath String key) {
    return facts.get(caller.id(), key);
  }

  @POST
  @ResponseStatus(201)
  public Fact addFact(HttpHeaders headers, @Nullable String body) {
    Submission submission = Submission.of(headers, body);
    return store(submission.required("key", "name"), submission);
  }

  @PUT
  @Path("{key}")
  public Fact putFact(@RestPath String key, HttpHeaders headers, @Nullable String body) {
    return store(key, Submission.of(headers, body));
  }

  @DELETE
  @Path("{key}")
  public void deleteFact(@RestPath String key) {
    facts.delete(caller.id(), key);
  }

  private Fact store(String key, Submission submission) {
    String type = submission.field("type", "kind");
    return facts.put(
        caller.id(),
        key,
        type == null ? null : Fact.Type.named(type),
        submission.required("value", "text"),
        requireNonNullElse(submission.field("source"), "api"));
  }
}
