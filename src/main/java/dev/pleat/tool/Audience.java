package dev.pleat.tool;

import java.util.List;

/**
 * Whom an agent serves.
 *
 * @param restricted whether its file has {@code access}. If not, everyone may use and inspect it.
 * @param use the roles that may use it; empty for every user
 * @param inspect the roles that may also see its prompts, tool calls and memory
 * @param approvers the roles that its rules may ask
 * @param forwardsToken whether a tool of its own is sent the user's bearer token
 */
public record Audience(
    boolean restricted,
    List<String> use,
    List<String> inspect,
    List<String> approvers,
    boolean forwardsToken) {
  public static final Audience EVERYONE =
      new Audience(false, List.of(), List.of(), List.of(), false);
}
