package dev.pleat.rule;

import static java.util.Objects.requireNonNull;

import dev.cel.bundle.CelBuilder;
import dev.cel.checker.CelStandardDeclarations;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelStandardFunctions;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Replaces CEL's arithmetic, which won't mix whole and decimal numbers and works in binary. A model
 * writes 50 and 50.0 alike, and 0.1 + 0.2 must not be over a limit of 0.3.
 */
final class Arithmetic {
  private static final Pattern REPLACED =
      Pattern.compile("(?i)(add|subtract|multiply|divide)_(int64|double)");
  private static final Map<CelType, Class<? extends Number>> NUMBERS =
      Map.of(SimpleType.INT, Long.class, SimpleType.DOUBLE, Double.class);
  private static final List<String> OPERATORS = List.of("_+_", "_-_", "_*_", "_/_");

  private Arithmetic() {}

  /** Adds the four operators, and {@code sum}. */
  static CelBuilder addTo(CelBuilder cel) {
    cel.setStandardEnvironmentEnabled(false)
        .setStandardDeclarations(
            CelStandardDeclarations.newBuilder()
                .filterFunctions(
                    (function, overload) ->
                        !REPLACED.matcher(overload.celOverloadDecl().overloadId()).matches())
                .build())
        .setStandardFunctions(
            CelStandardFunctions.newBuilder()
                .filterFunctions(
                    (function, overload) -> !REPLACED.matcher(overload.toString()).matches())
                .build());
    for (CelType left : NUMBERS.keySet()) {
      for (CelType right : NUMBERS.keySet()) {
        OPERATORS.forEach(name -> add(cel, name, left, right));
      }
    }
    return cel.addFunctionDeclarations(
            CelFunctionDecl.newFunctionDeclaration(
                "sum",
                CelOverloadDecl.newGlobalOverload(
                    "sum", SimpleType.DYN, ListType.create(SimpleType.DYN))))
        .addFunctionBindings(CelFunctionBinding.from("sum", List.class, Arithmetic::sum));
  }

  /** CEL's value for a number: whole if it has no fraction. */
  static Object valueOf(BigDecimal number) {
    try {
      return number.longValueExact();
    } catch (ArithmeticException notWhole) {
      return number.doubleValue();
    }
  }

  private static void add(CelBuilder cel, String name, CelType left, CelType right) {

    String id = left.name() + name + right.name();
    cel.addFunctionDeclarations(
            CelFunctionDecl.newFunctionDeclaration(
                name, CelOverloadDecl.newGlobalOverload(id, SimpleType.DYN, left, right)))
        .addFunctionBindings(
            CelFunctionBinding.from(
                id,
                requireNonNull(NUMBERS.get(left)),
                requireNonNull(NUMBERS.get(right)),
                (a, b) -> valueOf(apply(name, decimal(a), decimal(b)))));
  }

  private static BigDecimal apply(String operator, BigDecimal left, BigDecimal right) {
    return switch (operator) {
      case "_+_" -> left.add(right);
      case "_-_" -> left.subtract(right);
      case "_*_" -> left.multiply(right);
      default -> left.divide(right, MathContext.DECIMAL64);
    };
  }

  private static Object sum(List<?> values) {
    return valueOf(
        values.stream().map(Arithmetic::decimal).reduce(BigDecimal.ZERO, BigDecimal::add));
  }

  private static BigDecimal decimal(Object value) {
    if (!(value instanceof Number)) {
      throw new IllegalArgumentException("sum takes only numbers");
    }
    return new BigDecimal(value.toString());
  }
}
