package dev.pleat.connector.agentfile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pleat.connector.config.EnvVariables;
import dev.pleat.connector.config.FileEntry;
import dev.pleat.connector.http.HttpRule;
import dev.pleat.json.Json;
import dev.pleat.rule.Condition;
import dev.pleat.rule.Rule;
import dev.pleat.thread.Verdict;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads an agent file's rules, and checks each against the tools that it is about. */
final class RuleReader {
  private final ToolCatalog catalog;
  private final Connections connections;
  private final EnvVariables variables;

  RuleReader(ToolCatalog catalog, Connections connections, EnvVariables variables) {
    this.catalog = catalog;
    this.variables = variables;
    this.connections = connections;
  }

  Rule read(FileEntry entry) {
    FileEntry named = entry.get("tool");
    Set<String> tools = new LinkedHashSet<>();
    (named.value().isArray() ? named.children() : List.of(named))
        .forEach(reference -> tools.addAll(catalog.ruledBy(reference)));
    return new Rule(
        Path.of(entry.file()).getFileName() + ":" + entry.line(),
        tools,
        entry.text("say").orElse(""),
        entry.find("when").map(when -> condition(when, tools)).orElse(null),
        then(entry, tools));
  }

  private Condition condition(FileEntry when, Set<String> tools) {
    try {
      Condition condition = new Condition(when.text());
      condition.tools().forEach(tool -> catalog.checkChosen(tool, when));
      List<JsonNode> schemas =
          tools.stream()
              .map(catalog.chosen()::get)
              .map(tool -> tool == null ? Json.object() : tool.spec().parameters())
              .toList();
      Optional<String> unknown = condition.unknownArgument(schemas);
      if (unknown.isPresent()) {
        throw when.mistake(unknown.get());
      }
      return condition;
    } catch (Condition.Fault wrong) {
      throw when.mistake(wrong.getMessage());
    }
  }

  private Rule.Then then(FileEntry entry, Set<String> tools) {
    if (entry.value().has("then") == entry.value().has("url")) {
      throw entry.mistake(
          "A rule needs either \"then\", which is deny or ask, or a \"url\" to ask.");
    }
    if (entry.value().has("url")) {
      return new Rule.Remote(
          new HttpRule(entry, tools, variables, connections.api(entry, variables)));
    }
    for (String key : List.of("headers", "timeout")) {
      entry
          .find(key)
          .ifPresent(
              unused -> {
                throw unused.mistake("Only a rule with a \"url\" has this.");
              });
    }
    if (entry.get("then").text().equals("ask")) {
      return new Rule.Fixed(
          Verdict.ask(Verdict.Ground.RULE, entry.text("say").orElse(""), entry.texts("approvers")));
    }
    if (entry.value().has("approvers")) {
      throw entry
          .get("approvers")
          .mistake("Nobody can approve a denied call. Write \"then: ask\", or remove this.");
    }
    return new Rule.Fixed(
        Verdict.deny(Verdict.Ground.RULE, entry.text("say").orElse("A rule forbids it.")));
  }
}
