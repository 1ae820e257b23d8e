package dev.pleat.marketing.audience;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.marketing.audience.Condition.Group;
import dev.pleat.marketing.shop.Channel;
import dev.pleat.marketing.shop.Consent;
import dev.pleat.marketing.shop.Shop;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Finds customers, and records a change of mind that they have told the shop about. */
@Path("/v1/customers")
public class CustomerRoutes {
  private static final List<Field> SEARCHED =
      List.of(Field.CUSTOMER_ID, Field.EMAIL, Field.FIRST_NAME, Field.LAST_NAME);

  private final Shop shop;
  private final Segments segments;
  private final Profiles profiles;

  CustomerRoutes(Shop shop, Segments segments, Profiles profiles) {
    this.shop = shop;
    this.segments = segments;
    this.profiles = profiles;
  }

  /** The customers with every word of {@code q} in their id, email or name, highest spend first. */
  @GET
  public Page<Profile> search(@RestQuery("q") @Nullable String words, @BeanParam Paging paging) {
    Condition[] each =
        Stream.of(requireNonNullElse(words, "").split("[\\s\\p{Cntrl}]+"))
            .filter(word -> !word.isEmpty())
            .limit(5)
            .map(CustomerRoutes::anywhere)
            .toArray(Condition[]::new);
    return profiles.page(segments, Condition.all(each), paging);
  }

  /** A profile, by its {@code id}. */
  @GET
  @Path("/{id}")
  public Profile get(@RestPath long id) {
    return profiles
        .find(id)
        .orElseThrow(() -> Refusal.notFound("There is no customer " + id + "."));
  }

  /** Gives consent. Unlike an import, this lifts an opt-out. */
  @PUT
  @Path("/{id}/consent/{channel}")
  public Profile subscribe(@RestPath long id, @RestPath String channel) {
    shop.database().changeBriefly(sql -> Consent.subscribe(sql, id, Channel.of(channel)));
    return get(id);
  }

  @DELETE
  @Path("/{id}/consent/{channel}")
  @Blocking
  public CompletionStage<Profile> unsubscribe(@RestPath long id, @RestPath String channel) {
    return Consent.unsubscribe(shop, id, Channel.of(channel)).thenApply(withdrawn -> get(id));
  }

  private static Condition anywhere(String word) {
    return new Group(
        Condition.Join.ANY,
        SEARCHED.stream()
            .<Condition>map(field -> Condition.where(field, Operator.CONTAINS, word))
            .toList());
  }
}
