package dev.pleat.marketing.product;

import static java.util.Objects.requireNonNullElse;

import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Searches products. */
@Path("/v1/products")
public class ProductRoutes {
  private final Products products;

  ProductRoutes(Products products) {
    this.products = products;
  }

  /** The goods with every word of {@code q} in a name, code or category, best sellers first. */
  @GET
  public Page<Product> search(@RestQuery("q") @Nullable String words, @BeanParam Paging paging) {
    return products.search(requireNonNullElse(words, ""), paging.offset(), paging.limit());
  }
}
