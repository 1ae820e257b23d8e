package dev.pleat.rule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.common.navigation.CelNavigableExpr;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A question about a tool call, in CEL. It is checked when it is made, and can do no I/O. */
public final class Condition {
  private static final int MOST_CHARS = 4_000;
  private static final int MOST_ITERATIONS = 1_000_000;
  private static final Set<String> USER_FIELDS = Set.of("id", "roles", "claims");
  private static final MapType OBJECT = MapType.create(SimpleType.STRING, SimpleType.DYN);
  private static final Cel CEL =
      Arithmetic.addTo(CelFactory.standardCelBuilder())
          .setOptions(
              CelOptions.current()
                  .enableHeterogeneousNumericComparisons(true)
                  .maxExpressionCodePointSize(MOST_CHARS)
                  .comprehensionMaxIterations(MOST_ITERATIONS)
                  .build())
          .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
          .addCompilerLibraries(CelExtensions.strings())
          .addRuntimeLibraries(CelExtensions.strings())
          .addVar("args", OBJECT)
          .addVar("user", OBJECT)
          .addVar("context", OBJECT)
          .addVar("calls", MapType.create(SimpleType.STRING, ListType.create(OBJECT)))
          .setResultType(SimpleType.BOOL)
          .build();

  private final String source;
  private final CelRuntime.Program program;
  private final Set<String> arguments;
  private final Set<String> tools;
  private final boolean readsResults;

  /** The condition is wrong, or could not be evaluated. The message says why. */
  public static final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    Fault(String message) {
      super(message, null, false, false);
    }

    @Override
    public String getMessage() {
      return requireNonNull(super.getMessage());
    }
  }

  /**
   * Compiles a condition.
   *
   * @throws Fault if it is not one
   */
  public Condition(String source) {
    this.source = source;
    CelAbstractSyntaxTree tree;
    try {
      tree = CEL.compile(source).getAst();
      program = CEL.createProgram(tree);
    } catch (CelValidationException wrong) {
      CelIssue first = wrong.getErrors().get(0);
      throw new Fault(
          "%s, at character %d."
              .formatted(
                  first.getMessage(), Math.max(0, first.getSourceLocation().getColumn()) + 1));
    } catch (CelEvaluationException wrong) {
      throw new Fault(String.valueOf(wrong.getMessage()));
    }
    List<CelNavigableExpr> nodes = CelNavigableAst.fromAst(tree).getRoot().allNodes().toList();
    arguments = uses("args", nodes).flatMap(Optional::stream).collect(toSet());
    tools =
        uses("calls", nodes)
            .map(
                name ->
                    name.orElseThrow(
                        () -> new Fault("Name a tool after calls, as in calls.refund.")))
            .collect(toSet());
    readsResults =
        nodes.stream().anyMatch(node -> fieldName(node.expr()).equals(Optional.of("result")));
    if (!uses("user", nodes).flatMap(Optional::stream).allMatch(USER_FIELDS::contains)) {
      throw new Fault("user has only id, roles and claims.");
    }
  }

  /**
   * Names an argument that it reads and that none of these schemas has. A schema that lists no
   * properties may have any.
   */
  public Optional<String> unknownArgument(List<JsonNode> schemas) {
    if (schemas.isEmpty() || schemas.stream().anyMatch(Condition::takesUnlisted)) {
      return Optional.empty();
    }
    Set<String> known = new TreeSet<>();
    schemas.forEach(schema -> schema.path("properties").fieldNames().forEachRemaining(known::add));
    return arguments.stream()
        .filter(name -> !known.contains(name))
        .findFirst()
        .map(
            name ->
                "There is no argument %s. The arguments are: %s."
                    .formatted(name, String.join(", ", known)));
  }

  /** The tools whose earlier calls it reads. */
  public Set<String> tools() {
    return tools;
  }

  public boolean readsResults() {
    return readsResults;
  }

  /**
   * Evaluates it.
   *
   * @throws Fault if it has no answer, as when it reads a field that is absent
   */
  public boolean holds(Situation situation) {
    try {
      if (program.eval(fields(situation.variables(tools))) instanceof Boolean holds) {
        return holds;
      }
      throw new Fault("it is neither true nor false");
    } catch (CelEvaluationException failed) {
      throw new Fault(String.valueOf(failed.getMessage()));
    }
  }

  private static boolean takesUnlisted(JsonNode schema) {
    return schema.path("properties").isEmpty()
        || schema.path("additionalProperties").asBoolean(schema.has("additionalProperties"))
        || Stream.of("anyOf", "oneOf", "allOf", "$ref", "patternProperties").anyMatch(schema::has);
  }

  /** For each use of a variable, the field that is read from it, if that is spelled out. */
  private static Stream<Optional<String>> uses(String variable, List<CelNavigableExpr> nodes) {
    return nodes.stream()
        .filter(node -> node.expr().identOrDefault().name().equals(variable))
        .map(node -> node.parent().flatMap(parent -> fieldName(parent.expr())));
  }

  /** The name in {@code x.name} or {@code x["name"]}. */
  private static Optional<String> fieldName(CelExpr expression) {
    if (expression.getKind() == CelExpr.ExprKind.Kind.SELECT) {
      return Optional.of(expression.select().field());
    }
    return Optional.of(expression.callOrDefault())
        .filter(call -> call.function().equals("_[_]"))
        .map(call -> call.args().get(1).constantOrDefault())
        .filter(key -> key.getKind() == CelConstant.Kind.STRING_VALUE)
        .map(CelConstant::stringValue);
  }

  private static Map<String, Object> fields(JsonNode object) {
    return object
        .propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, field -> value(field.getValue())));
  }

  private static Object value(JsonNode json) {
    return switch (json.getNodeType()) {
      case OBJECT -> fields(json);
      case ARRAY -> json.valueStream().map(Condition::value).toList();
      case NUMBER -> Arithmetic.valueOf(json.decimalValue());
      case BOOLEAN -> json.booleanValue();
      case STRING -> json.textValue();
      default -> NullValue.NULL_VALUE;
    };
  }

  /** The condition as it was written. */
  public String source() {
    return source;
  }
}
