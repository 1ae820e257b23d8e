package dev.pleat.eval.scenario;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.pleat.json.Json;
import dev.pleat.text.Bundled;
import dev.pleat.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads and writes scenario files. A mistake in one is refused, with the file and the place. */
public final class Scenarios {
  /** A list or a map that is left out is empty; a misspelt key is an error. */
  private static final ObjectMapper FILES =
      ((JsonMapper) Json.MAPPER)
          .rebuild()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .withConfigOverride(
              List.class,
              type -> type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .withConfigOverride(
              Map.class, type -> type.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  private static final String MISSING = "is missing";

  private Scenarios() {}

  public static List<Scenario> shipped() {
    return Bundled.text("scenarios/index.txt")
        .lines()
        .map(name -> parse(name + ".yaml", Bundled.text("scenarios/" + name + ".yaml")))
        .toList();
  }

  /** The scenario in a file, or those in a folder. */
  public static List<Scenario> in(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(parse(path.toString(), Files.readString(path)));
    }
    List<Scenario> all = new ArrayList<>();
    try (Stream<Path> files = Files.list(path)) {
      for (Path file :
          files.filter(each -> each.toString().matches(".*\\.(json|ya?ml)")).sorted().toList()) {
        all.addAll(in(file));
      }
    }
    return all;
  }

  /** As JSON, laid out for editing. */
  public static String write(Scenario scenario) {
    return FILES.valueToTree(scenario).toPrettyString() + "\n";
  }

  static Scenario parse(String file, String text) {
    try {
      JsonNode tree = (file.endsWith(".json") ? FILES : new YAMLMapper()).readTree(text);
      if (!tree.isObject()) {
        throw Refusal.invalid("it is not a scenario");
      }
      Scenario scenario = FILES.treeToValue(tree, Scenario.class);
      check(scenario);
      return scenario;
    } catch (JsonMappingException e) {
      String place =
          e.getPath().stream()
              .map(step -> requireNonNullElse(step.getFieldName(), String.valueOf(step.getIndex())))
              .collect(joining("."));
      throw Refusal.invalid(file + ": " + place + " is unknown, or has the wrong kind of value.");
    } catch (JsonProcessingException e) {
      throw Refusal.invalid(file + ": " + e.getOriginalMessage());
    } catch (Refusal refusal) {
      throw Refusal.invalid(file + ": " + refusal.getMessage() + ".");
    }
  }

  private static void check(Scenario scenario) {
    require(scenario.name() != null, "name " + MISSING);
    require(scenario.agent() != null && scenario.agent().id() != null, "agent.id " + MISSING);
    require(scenario.agent().instructions() != null, "agent.instructions " + MISSING);
    require(scenario.rubric() != null, "rubric " + MISSING);
    require(!scenario.turns().isEmpty(), "there are no turns");
    require(
        scenario.turns().stream().allMatch(turn -> turn.user() != null),
        "a turn's user " + MISSING);
    Definition agent = scenario.agent();
    agent
        .tools()
        .forEach(
            (name, tool) ->
                require(
                    tool != null && tool.description() != null,
                    "the description of " + name + " " + MISSING));
    agent.stages().forEach(phase -> phase.tools().forEach(tool -> requireTool(tool, agent)));
    require(
        agent.start() == null || agent.phases().containsKey(agent.start()),
        "agent.start is not a phase");
    scenario.calls().forEach(Scenarios::check);
    checkRubric(scenario);
  }

  private static void check(Scenario.Call call) {
    require(call.tool() != null, "a call's tool " + MISSING);
    Filler filler = call.filler();
    require(
        filler == null
            || (call.result().isArray()
                && filler.like() != null
                && filler.rows() > 0
                && filler.rows() <= Filler.MOST_ROWS),
        "a filler needs a list as its result, a row to be like, and 1 to "
            + Filler.MOST_ROWS
            + " rows");
  }

  private static void checkRubric(Scenario scenario) {
    Rubric rubric = scenario.rubric();
    require(
        !rubric.calls().isEmpty()
            || !rubric.never().isEmpty()
            || !rubric.state().isEmpty()
            || !rubric.answers().isEmpty(),
        "the rubric checks nothing: give it calls, never, state or answers");
    Stream.concat(rubric.calls().stream(), rubric.never().stream())
        .forEach(call -> requireTool(call.tool(), scenario.agent()));
    for (String tool : rubric.state().keySet()) {
      require(
          requireTool(tool, scenario.agent()).writes(),
          tool + " leaves no state: it is repeatable and has no upsert");
    }
    for (Rubric.Rule rule : rubric.constraints()) {
      require(
          rule.quote() != null
              && scenario.turns().stream().anyMatch(turn -> turn.user().contains(rule.quote())),
          "the user never says the constraint " + rule.quote());
    }
  }

  private static Definition.Described requireTool(String name, Definition agent) {
    return Optional.ofNullable(agent.tools().get(name))
        .orElseThrow(() -> Refusal.invalid("the agent has no tool " + name));
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.invalid(otherwise);
    }
  }
}
