package dev.pleat.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pleat.json.Json;
import dev.pleat.thread.Sender;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * All that a rule can see of one call.
 *
 * @param earlier the thread's calls that took effect or may have, oldest first. Only the tools that
 *     a rule asks about need be here.
 */
public record Situation(
    String threadId,
    String tool,
    JsonNode arguments,
    String user,
    Sender sender,
    List<Earlier> earlier) {

  /**
   * A call before this one.
   *
   * @param result its JSON, or its text; JSON's null if there is none yet
   */
  public record Earlier(String tool, JsonNode args, JsonNode result) {}

  /** The variables of a condition, with the calls of these tools. */
  public ObjectNode variables(Collection<String> tools) {
    ObjectNode variables = Json.object();
    variables.set("args", arguments);
    variables.set("context", sender.context());
    ObjectNode who = variables.putObject("user").put("id", user);
    who.set("roles", Json.tree(sender.roles()));
    who.set("claims", sender.claims());
    ObjectNode calls = variables.putObject("calls");
    tools.forEach(calls::putArray);
    for (Earlier call : earlier) {
      if (tools.contains(call.tool())) {
        calls
            .withArrayProperty(call.tool())
            .addObject()
            .setAll(Map.of("args", call.args(), "result", call.result()));
      }
    }
    return variables;
  }
}
