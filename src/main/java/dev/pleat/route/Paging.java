package dev.pleat.route;

import dev.pleat.thread.Page;
import dev.pleat.tool.Refusal;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.QueryParam;
import java.util.List;

/** The part of a list that a route or a tool is asked for. */
public record Paging(
    @QueryParam("offset") @DefaultValue("0") int offset,
    @QueryParam("limit") @DefaultValue("100") int limit) {
  private static final int MOST = 1_000;

  public Paging {
    if (offset < 0 || limit < 1 || limit > MOST) {
      throw Refusal.invalid("offset must be 0 or more, and limit from 1 to " + MOST + ".");
    }
  }

  public <T> Page<T> of(List<T> all) {
    return new Page<>(all.stream().skip(offset).limit(limit).toList(), all.size());
  }
}
