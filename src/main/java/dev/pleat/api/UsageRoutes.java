package dev.pleat.api;

import static java.util.stream.Collectors.toSet;

import dev.pleat.api.auth.Role;
import dev.pleat.api.auth.User;
import dev.pleat.route.Paging;
import dev.pleat.thread.Page;
import dev.pleat.tool.Agent;
import dev.pleat.tool.Agents;
import dev.pleat.tool.Refusal;
import dev.pleat.usage.UsageLedger;
import dev.pleat.usage.UsageQuery;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Tokens and cost, by day, user and agent. */
@Path("/v1/usage")
public class UsageRoutes {
  private static final int USUAL_DAYS = 30;

  private final UsageLedger ledger;
  private final Agents agents;
  private final Caller caller;

  UsageRoutes(UsageLedger ledger, Agents agents, Caller caller) {
    this.ledger = ledger;
    this.agents = agents;
    this.caller = caller;
  }

  /**
   * The caller's own, and everyone's on the agents that name a role of theirs under inspect. An
   * approver gets all.
   */
  @GET
  public Uni<Page<UsageQuery.Row>> listUsage(
      @RestQuery @Nullable String from,
      @RestQuery @Nullable String to,
      @RestQuery @Nullable String user,
      @RestQuery @Nullable String agent,
      @RestQuery @DefaultValue("day,user,agent") String by,
      @BeanParam Paging paging) {
    User viewer = caller.user();
    LocalDate last = to == null ? ledger.today() : day("to", to);
    LocalDate first = from == null ? last.minusDays(USUAL_DAYS - 1) : day("from", from);
    if (first.isAfter(last)) {
      throw Refusal.invalid("from must not be after to.");
    }
    List<String> open =
        viewer.holds(Role.APPROVER)
            ? null
            : agents.all().stream().filter(viewer::isInspectorOf).map(Agent::id).toList();
    Set<UsageQuery.Dimension> dimensions =
        Stream.of(by.split(",", -1)).map(UsageRoutes::dimension).collect(toSet());
    return ledger.find(
        new UsageQuery(first, last, user, agent, dimensions, viewer.id(), open),
        paging.offset(),
        paging.limit());
  }

  private static LocalDate day(String name, String text) {
    try {
      return LocalDate.parse(text);
    } catch (DateTimeParseException wrong) {
      throw Refusal.invalid(name + " is a date, such as 2026-01-31.");
    }
  }

  private static UsageQuery.Dimension dimension(String name) {
    return Stream.of(UsageQuery.Dimension.values())
        .filter(each -> each.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.invalid("by is one or more of day, user and agent, with commas between."));
  }
}
